"""The class folder of every release still opens, with its seed and its decisions."""

import zipfile

import pytest

from tests.classroom.keep_release import RELEASES
from tests.classroom.test_command import Course


@pytest.mark.parametrize("release", sorted(RELEASES.glob("*.zip")), ids=lambda path: path.stem)
def test_a_class_folder_goes_on_where_it_was(release, tmp_path):
    course = Course(tmp_path)
    with zipfile.ZipFile(release) as archive:
        archive.extractall(tmp_path)
    course.options = ("--jobs", 1)
    scores, seed = course.scores(), course.result("student-a")["seed"]
    overrides = (course.out / "overrides.csv").read_bytes()
    # Only 0.1.0 asked for a decision on the rule of a solver that crashes, and got one.
    crashed = "4" if release.stem == "0.1.0" else "0"
    assert scores == {"student-a": "14.5", "student-b": "9", "student-d": crashed, "学生": "10"}

    for _ in range(2):  # The second run finds the results that the first has stored.
        assert "not applied" not in course.grade()
        assert (course.scores(), course.result("student-a")["seed"]) == (scores, seed)
    assert (course.out / "overrides.csv").read_bytes() == overrides

    with (course.path / "student-b/solver.py").open("a") as file:
        file.write("# changed\n")
    assert "student-b's code has changed" in course.grade()
    assert course.scores() == scores | {"student-b": "5"}
