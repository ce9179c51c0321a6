from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from judge.core.terms import Rule
from judge.course.assignments import versions
from judge.course.marking import marks
from judge.course.models import Assignment, CopyFlag, Course, Role, User
from judge.course.reviewing import copy_scans
from judge.problems.loading import load_problem
from judge.resources import PROBLEMS
from tests.course.marking.desk import rubric, words
from tests.course.world import Visitor, problem

ZONE = ZoneInfo("America/New_York")
SOLUTION = (PROBLEMS / "map-coloring" / "samples" / "lab_report.py").read_text()


def copy(world, first_day="2031-03-03"):
    User.objects.filter(pk=world.instructor.user_id).update(creates_courses=True)
    Visitor(world.instructor).send("course-copy", world.course, name="Next", first_day=first_day)
    return Course.objects.get(name="Next")


@pytest.mark.parametrize("held", [False, True])
def test_marks_that_were_held_back_are_held_back_again(world, held):
    marks.hold(world.instructor, world.assignment, held=held)
    marks.hold(world.instructor, world.assignment, held=False)
    assert copy(world).assignments.get().holds_marks == held


def test_a_copy_has_the_assignments_and_nothing_of_any_student(world, grade_all):
    opens, due = datetime(2030, 9, 2, 9, tzinfo=ZONE), datetime(2030, 9, 16, 17, tzinfo=ZONE)
    world.submit()
    world.set(opens_at=opens, due_at=due, closes_at=due, release="now", group_size=2)
    versions.post(world.assignment, problem(), {"search": (33, [Rule.BACKTRACKING])})
    rubric(world, Thin=-2)
    world.item.saved_comments.create(text="Cite it")
    world.assignment.extensions.create(student=world.student, extra_attempts=1)

    course = copy(world)
    grade_all()
    new = course.assignments.get()
    assert list(course.members.values_list("user", "role")) == [
        (world.instructor.user_id, Role.INSTRUCTOR)
    ]
    # The clocks change between the two.
    assert [f"{each.astimezone(ZONE):%F %R %z}" for each in (new.opens_at, new.due_at)] == [
        "2031-03-03 09:00 -0500",
        "2031-03-17 17:00 -0400",
    ]
    assert new.seed != world.assignment.seed
    assert (new.published, new.release, new.group_size) == (False, "close", 2)
    assert (new.version.max_score, new.version.state) == (33, "sound")
    item = new.items.get()
    assert (item.lines.get().points, item.saved_comments.get().text) == (-2, "Cite it")
    assert not (new.submissions.exists() or new.extensions.exists())
    assert world.item.lines.count() == 1


def test_copying_needs_the_right_to_create_courses(world):
    response = Visitor(world.instructor).open("course-copy", world.course)
    assert (response.status_code, "administrator" in response.text) == (403, True)


@pytest.fixture
def next_term(world, open_bench):
    """One of its students hands in what two of this term did."""
    versions.post(world.assignment, load_problem("map-coloring"))
    world.submit(SOLUTION), world.submit(SOLUTION, world.classmate)
    old = world.course
    world.course = copy(world)
    world.assignment = world.course.assignments.get()
    versions.post(world.assignment, load_problem("map-coloring"))
    world.submit(SOLUTION, world.enrol("newcomer"))

    def scan():
        copy_scans.store(world.assignment.pk, copy_scans.run(world.assignment.pk, open_bench))
        return CopyFlag.objects.filter(known="")

    return old, scan


def test_a_copy_from_an_earlier_term_is_shown_to_those_who_taught_it(world, next_term):
    _, scan = next_term
    flags = scan()
    assert {(f.submission.student.name, f.other.student.name) for f in flags} == {
        ("Newcomer", "Student1"),
        ("Newcomer", "Student2"),
    }
    flag = flags[0]
    instructor, new_ta = Visitor(world.instructor), Visitor(world.enrol("new ta", Role.TA))
    assert "Student1" in words(instructor.open("copies", world.assignment))
    assert instructor.open("copy", flag).status_code == 200
    assert new_ta.open("copy", flag).status_code == 403
    for route in (("copies", world.assignment), ("submission", flag.submission)):
        page = new_ta.open(*route).text
        assert "100%" in page and "Student1" not in page
    assert "Newcomer" not in Visitor(world.ta).open("submission", flag.other).text


def test_only_a_course_that_an_instructor_teaches_is_compared(world, next_term):
    old, scan = next_term
    instructor = Visitor(world.instructor)
    instructor.send("earlier-terms", world.assignment)
    assert not scan().exists()
    earlier = Assignment.objects.get(course=old).pk
    instructor.send("earlier-terms", world.assignment, earlier=earlier)
    assert scan().exists()
    old.members.filter(role=Role.INSTRUCTOR).update(role=Role.TA)
    assert not scan().exists()
    world.assignment.compared_with.clear()
    instructor.send("earlier-terms", world.assignment, earlier=earlier)
    assert not world.assignment.compared_with.exists()
