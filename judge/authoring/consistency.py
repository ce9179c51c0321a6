"""Whether a problem's tasks, statement and starter agree with each other."""

import re
from collections.abc import Iterator
from itertools import combinations

from judge.authoring.outcome import Doubt
from judge.core.errors import Flaw
from judge.core.messages import Message
from judge.core.terms import Rule
from judge.files.text import EncodingError, decode
from judge.handout.handout import STARTER, STATEMENT, pictures, starter, statement
from judge.problems.loading import PROBLEM_FILE
from judge.problems.model import Problem, Task


def check_entries(problem: Problem) -> Iterator[tuple[Task, Flaw]]:
    """Each task that no function can meet together with an earlier one of the same entry."""
    for first, second in combinations(problem.tasks, 2):
        if first.entry != second.entry:
            continue
        rules = {*first.requires, *second.requires}
        both = f"Tasks '{first.name}' and '{second.name}' share the entry {first.entry}"
        if first.goal is not second.goal:
            message = f"{both}, which cannot serve both the goals {first.goal} and {second.goal}."
        elif Rule.FIXED_ORDER in rules and (other := sorted(rules & {Rule.MRV, Rule.DEGREE})):
            message = f"{both}, which cannot keep both fixed_order and {other[0]}."
        else:
            continue
        yield (
            second,
            Flaw(PROBLEM_FILE, second.line, message, "Give this task an entry of its own."),
        )


def check_handout(problem: Problem) -> Iterator[Flaw]:
    """What an author wrote for students goes stale when the tasks change."""
    try:
        decoded = decode(problem.files.get(STATEMENT, b""))
    except EncodingError as error:
        yield Flaw(STATEMENT, error.line, error.message)
        return
    if decoded.guessed:
        yield Doubt(STATEMENT, None, Message("text.guessed", encoding=decoded.encoding))
    if missing := _unnamed(problem, statement(problem)):
        remedy = "Describe it, or add a line <!-- tasks --> for the generated part."
        yield Doubt(STATEMENT, None, f"The statement never names the function {missing}.", remedy)
    for address, name in pictures(problem):
        if name is None:
            file = STATEMENT if STATEMENT in problem.files else PROBLEM_FILE
            remedy = "Put a PNG, JPEG, GIF or WebP file in the folder pictures/, and name that."
            yield Doubt(file, None, f"The picture {address[:100]} will not be shown.", remedy)
    if any(name.startswith(STARTER) for name in problem.files):
        for language in problem.languages:
            text = b"\n".join(starter(problem, language).values()).decode(errors="replace")
            if missing := _unnamed(problem, text):
                message = f"The {language} starter lacks the function {missing}."
                yield Doubt(STARTER, None, message, "Add it, or remove the folder.")


def _unnamed(problem: Problem, text: str) -> str:
    entries = dict.fromkeys(task.entry for task in problem.tasks)
    return ", ".join(entry for entry in entries if not re.search(rf"\b{entry}\b", text))
