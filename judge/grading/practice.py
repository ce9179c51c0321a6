"""Grading for practice: on what is public of a problem, and nothing else.

Hidden cases are taken out before the grading and not from its result, so no way of showing the
result can reveal one. The secret seed is not even a parameter here.
"""

from dataclasses import replace

from judge.audit.probes.provider import probes
from judge.grading.author_code import with_sandbox
from judge.grading.grader import grade
from judge.grading.reference_times import with_reference_times
from judge.grading.result import Result
from judge.intake.submission import Submission
from judge.problems.model import Case, Problem, Task
from judge.problems.pytest_file import PytestFile
from judge.sandbox.protocol import Sandbox

PUBLIC_SEED = 0
"""The default of `judge check`, so that a student gets the same probes at home."""


def grade_practice(problem: Problem, submission: Submission, sandbox: Sandbox) -> Result:
    tasks = with_sandbox(problem, sandbox).tasks
    public = tuple(_public(task) for task in tasks if task.has_public_part)
    result = grade(replace(problem, tasks=public), submission, sandbox, PUBLIC_SEED)
    return with_reference_times(result, problem, sandbox)


def _public(task: Task) -> Task:
    if file := task.tests:
        visible = tuple(test for test in file.cases if not test.hidden)
        return replace(task, tests=PytestFile(file.path, file.text_for(), visible))
    cases = tuple(case for case in task.cases if not case.hidden)
    if task.cases and not cases:
        # The audit needs a solver that has answered something. A probe suits the task's options.
        smallest = probes(task.kind, task.goal, task.requires, PUBLIC_SEED)[0]
        cases = (Case("example", smallest.instance),)
    return replace(task, cases=cases)
