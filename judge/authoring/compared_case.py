"""The case that `judge compare PROBLEM` runs the reference on."""

from contextlib import ExitStack
from functools import cache
from pathlib import Path

from judge.core.errors import Flaw, ProblemError
from judge.core.instance import Instance
from judge.core.messages import Message
from judge.files.documents import suggest
from judge.grading.author_code import with_runner
from judge.problems.loading import PROBLEM_FILE, bundled_problems
from judge.problems.model import Problem
from judge.sandbox.choose import open_sandbox


def names_a_problem(subject: str) -> bool:
    path = Path(subject)
    if path.is_file():
        return path.name == PROBLEM_FILE
    return (path / PROBLEM_FILE).is_file() or subject.lower() in bundled_problems()


def case_to_compare(
    problem: Problem, name: str | None, seed: int, sandbox_name: str
) -> tuple[str, Instance]:
    """The named case, or else the largest public one, with a title for it."""
    with ExitStack() as stack:
        # Most problems have no code of their author's, and need no sandbox.
        sandbox = cache(lambda: stack.enter_context(open_sandbox(sandbox_name)))
        problem = with_runner(problem, sandbox)
        cases = {case.name: case for task in reversed(problem.tasks) for case in task.cases}
        public = [each for each, case in cases.items() if not case.hidden]
        if name not in cases and (name or not public):
            message = Message("command.which_case")
            raise ProblemError([Flaw(PROBLEM_FILE, None, message, suggest(name or "", cases))])
        drawn = {each: cases[each].instance(seed) for each in ([name] if name else public)}
    largest = max(drawn, key=lambda each: len(drawn[each].variables))
    return f"{problem.name}, {largest}", drawn[largest]
