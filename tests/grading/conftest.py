import textwrap

import pytest

from judge import grade, open_sandbox
from judge.intake.submission import submission_from_files
from judge.problems.loading import problem_from_files


@pytest.fixture(scope="module")
def sandbox():
    """These solvers are ours; isolation has tests of its own."""
    with open_sandbox("none") as opened:
        yield opened


@pytest.fixture
def graded(sandbox):
    """Grades source text on one task, given as the keys of a YAML flow mapping."""

    def run(kind, task, source, seed=0):
        text = f"title: T\nkind: {kind}\ntasks:\n- {{name: solve, points: 10, {task}}}"
        problem = problem_from_files("t", {"problem.yaml": text.encode()})
        submission = submission_from_files({"s.py": textwrap.dedent(source).encode()})
        return grade(problem, submission, sandbox, seed)

    return run
