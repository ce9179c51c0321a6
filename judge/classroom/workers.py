"""Grades a class in parallel, and tries again where the judge, not the student, failed."""

from collections import Counter, deque
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial

from judge.classroom.grading import Graded, NotGraded, RunSettings, StudentGrader
from judge.classroom.processes import side_by_side
from judge.classroom.students import Student

ATTEMPTS = 3


def grade_all(
    settings: RunSettings, students: Sequence[Student], jobs: int
) -> Generator[Graded | NotGraded, None, None]:
    """One outcome for each student, as they come. Close it to stop the workers."""
    waiting = deque(students)
    failures: Counter[str] = Counter()
    outcomes: Generator[Graded | NotGraded, None, None] = side_by_side(
        partial(StudentGrader, settings), waiting, min(jobs, len(students)), NotGraded
    )
    with closing(outcomes):
        for outcome in outcomes:
            failures[outcome.student.name] += isinstance(outcome, NotGraded)
            if isinstance(outcome, NotGraded) and failures[outcome.student.name] < ATTEMPTS:
                # Going last gives a passing fault the time to pass.
                waiting.append(outcome.student)
            else:
                yield outcome
