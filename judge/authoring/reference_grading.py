"""The reference, graded like any submission."""

from dataclasses import replace

from judge.core.terms import Language
from judge.grading.grader import Progress, grade
from judge.grading.reference_program import reference_submission
from judge.grading.result import Result
from judge.problems.model import Problem
from judge.sandbox.protocol import CourseCode, Sandbox


def grade_reference(
    problem: Problem, sandbox: Sandbox, seed: int, progress: Progress | None = None
) -> Result:
    # The reference has functions of its own with names such as mrv, which an entry may have too.
    tasks = tuple(
        replace(task, entry=f"{task.entry}_by_reference", kind=task.kind.for_reference())
        for task in problem.tasks
    )
    renamed = replace(problem, tasks=tasks, languages=(Language.PYTHON,), course=CourseCode())
    return grade(renamed, reference_submission(renamed), sandbox, seed, progress)
