"""A problem with a model.py, from the upload to a grade."""

from tests.course.assignments.test_posting import create, created, folder
from tests.course.world import Visitor
from tests.kinds.custom.puzzles import RISING, changed, rising

CASES = "{input: [3, 4]}, {generate: 2, hidden: true}"


def test_a_worker_verifies_the_model_and_grades_with_it(world, grade_all):
    create(world, folder=folder(rising(f'"""Count upwards."""\n{RISING}', CASES).files))
    Visitor(world.instructor).send("publish", created())
    grade_all()
    student = Visitor(world.student)
    page = student.open("assignment", created()).text
    assert "Count upwards." in page and "randrange" not in page

    world.assignment = created()
    attempt = world.submit("def solve(length, top): return [1, 2, 2][:length]")
    grade_all()
    report = student.open("submission", attempt).text
    assert "it rises" in report and "randrange" not in report


def test_a_fault_of_the_model_is_shown_to_the_instructor_by_line(world, grade_all):
    create(world, folder=folder(rising(changed("a < b", "a < c"), CASES).files))
    grade_all()
    page = Visitor(world.instructor).open("problem", created()).text
    assert "model.py:6" in page and "NameError" in page
