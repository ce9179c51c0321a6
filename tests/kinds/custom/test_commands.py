import pytest

from tests.authoring.commands import judge
from tests.classroom.classes import as_folder
from tests.classroom.test_command import Course
from tests.kinds.custom.puzzles import RISING, changed, rising

CASES = "{name: three, input: [3, 4]}, {generate: 2, hidden: true}"
RIGHT = "def solve(length, top): return list(range(1, length + 1))"
HALF_RIGHT = "def solve(length, top): return [1, 2]"


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    as_folder(course.problem, rising(RISING, CASES).files)
    as_folder(course.path, {"a.py": RIGHT, "b.py": HALF_RIGHT})
    return course


def test_a_class_is_graded_again_when_the_model_changes(course):
    course.grade()
    assert {name: float(score) for name, score in course.scores().items()} == {"a": 10, "b": 5}
    as_folder(course.problem, {"model.py": changed("a < b", "a > b")})
    course.grade()
    assert float(course.scores()["a"]) == 0


def test_compare_takes_a_case_of_the_problem(course):
    options = ["--runs", 1, "--sandbox", "none", "--out", course.out]
    assert judge("compare", course.problem, *options).returncode == 0
    assert "three" in (course.out / "compare.html").read_text("utf-8")
    refused = judge("compare", course.problem, "--case", "thre", *options)
    assert refused.returncode == 2 and "three" in refused.stderr
