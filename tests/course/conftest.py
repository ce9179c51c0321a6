import pytest

from judge.course.assignments import versions
from judge.course.submissions import results
from judge.sandbox.choose import open_sandbox
from tests.course.queue.draining import drain
from tests.course.world import World


@pytest.fixture
def world(db):
    return World()


@pytest.fixture(scope="session")
def graded_before():
    return {}


@pytest.fixture(scope="session")
def open_bench():
    with open_sandbox("none") as sandbox:
        yield sandbox


@pytest.fixture
def grade_all(open_bench, graded_before, monkeypatch):
    """Runs the queue dry. The judge really grades, but each program only once a session."""
    grade = results.grade_against

    def remembering(submission, version, sandbox):
        key = submission.checksum, versions.problem_of(version).digest, submission.assignment.seed
        if key not in graded_before:
            graded_before[key] = grade(submission, version, sandbox)
        return graded_before[key]

    monkeypatch.setattr(results, "grade_against", remembering)
    return lambda: drain(open_bench)
