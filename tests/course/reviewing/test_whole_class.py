"""The gradebook, insights, copies, and the cost of lists."""

import csv
import re
from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext

from judge.course.assignments import versions
from judge.course.grades import regrades
from judge.course.models import CopyFlag, CopyScan, Submission, User
from judge.course.reviewing import reviews
from judge.course.submissions import intake
from judge.grading.samples import sample_submission
from judge.problems.loading import load_problem
from tests.course.crowd import add_crowd
from tests.course.groups.steps import pair
from tests.course.world import BACKWARDS, CRASHES, STRAIGHT, Visitor, api_client, path, problem


def exported(world, **filters):
    data = Visitor(world.ta).open("gradebook-csv", world.course, **filters).content
    return list(csv.reader(data.decode("utf-8-sig").splitlines()))


def test_the_export_has_every_student_and_says_what_is_unsettled(world, grade_all):
    absent, left = world.enrol("student3"), world.enrol("student4")
    world.set(due_at=timedelta(hours=-1))
    reviews.mark(world.ta, world.submit(BACKWARDS), world.item, 12.5, "Fair")
    for member in (left, world.ta):
        world.submit(member=member)
    unproven = world.submit(STRAIGHT, world.classmate)
    grade_all()
    world.submit(member=world.classmate)
    world.course.members.filter(pk=left.pk).update(active=False)
    unproven.refresh_from_db()
    late = f"{unproven.score * 0.9:g}"
    notes = "Lab: an attempt has no result yet. Lab: a decision by staff. Lab: Report is not marked"
    header, *rows = exported(world)
    assert header[4:] == ["Lab", "Lab: Report", "Lab: days late", "total", "unsettled"]
    assert rows == [
        ["student1", "Student1", "", "A", "48.5", "12.5", "1", "48.5", ""],
        ["student2", "Student2", "", "B", late, "", "1", late, notes],
        [absent.user.username, "Student3", "", "", "", "", "", "", ""],
    ]
    assert exported(world, section="B")[1:] == [rows[1]]
    assert ">48.5</a>" in Visitor(world.ta).open("gradebook", world.course).text


def test_no_cell_of_the_export_is_a_formula(world):
    world.course.members.update(name="=1+1", section="@A", student_id="-2+3")
    User.objects.filter(pk=world.student.user_id).update(username="+cmd")
    world.set(title="=HYPERLINK()")
    cells = [cell for row in exported(world) for cell in row]
    assert {"'=1+1", "'@A", "'-2+3", "'+cmd", "'=HYPERLINK()"} <= set(cells)
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


def test_insights_count_students_and_can_look_at_first_attempts(world, grade_all):
    for member in (world.student, world.classmate, world.ta):
        world.submit(BACKWARDS, member)
    world.submit()
    grade_all()

    def shown(**filters):
        page = Visitor(world.ta).open("insights", world.assignment, **filters).text
        count = re.search(r"Fixed order violated.*?Students: (\d+)", page, re.DOTALL)
        return re.search(r"Mean</span><b>([\d.]+)", page)[1], count and count[1]

    assert shown() == ("45", "1")
    assert shown(attempt="first") == ("40", "2")
    assert shown(section="A") == ("50", None)


def test_copies_are_flagged_for_staff_and_shown_side_by_side(world, grade_all):
    bundled = load_problem("map-coloring")
    (public,) = sample_submission(bundled, bundled.samples[0]).files.values()
    renamed = public.decode().replace("assignment", "chosen").replace("domains", "options")
    first, second = world.submit(renamed), world.submit(public.decode(), world.classmate)
    world.submit(member=world.enrol("independent"))
    grade_all()
    versions.post(world.assignment, bundled)
    before, ta = world.standing().total, Visitor(world.ta)

    assert "Looking for copies" in ta.open("copies", world.assignment).text
    grade_all()
    flags = {(flag.submission, flag.other, flag.known): flag for flag in CopyFlag.objects.all()}
    sample = "the sample solution.py"
    assert set(flags) == {(first, second, ""), (first, None, sample), (second, None, sample)}
    for flag in flags.values():
        assert 'class="same"' in ta.open("copy", flag).text
    assert ta.open("review", world.assignment).text.count("Possible copy") == 2
    assert not CopyScan.objects.get().running
    assert "alike with Student1" in ta.open("submission", second).text
    assert "alike" not in Visitor(world.student).open("submission", first).text
    assert world.standing().total == before

    ta.send("copies", world.assignment)
    grade_all()
    assert set(CopyFlag.objects.all()) == set(flags.values())


def test_lists_take_the_same_number_of_queries_for_a_larger_course(world, grade_all):
    User.objects.filter(pk=world.instructor.user_id).update(is_admin=True)
    world.set(group_size=2)
    pair(world, world.student, world.enrol("partner"))
    own = world.submit(BACKWARDS)
    grade_all()
    course, assignment = world.course, world.assignment
    instructor, student = Visitor(world.instructor), Visitor(world.student)
    lists = [
        *((instructor, path(n, course)) for n in ("course", "gradebook", "gradebook-csv")),
        *((instructor, path(n, course)) for n in ("people", "log")),
        *((instructor, path(n, assignment)) for n in ("review", "insights", "copies")),
        *((instructor, path(n, assignment)) for n in ("extensions", "regrade", "problem")),
        *((instructor, path(n, own)) for n in ("submission", "review-next")),
        (instructor, path("marking", assignment)),
        (instructor, path("rubric", assignment, world.item)),
        (instructor, path("marking-student", assignment, world.item, world.student)),
        (instructor, path("marking-step", assignment, world.item, world.student)),
        (instructor, path("person", world.student)),
        (instructor, path("accounts")),
        *((instructor, path(n, assignment)) for n in ("groups", "groups-csv")),
        (student, path("group", assignment)),
        (student, path("course", course)),
        (student, path("assignment", assignment)),
        (api_client(world.student), path("api-assignments")),
        (api_client(world.classmate), path("api-submissions", assignment)),
    ]

    def counts(students):
        add_crowd(world.instructor, list(Submission.objects.filter(pk=own.pk)), students, 3)
        regrades.start(world.instructor, assignment, assignment.submissions.all())
        assignment.regrade.gradings.update(result=1, score=1, finished_at=own.received_at)
        found = {}
        for visitor, address in lists:
            visitor.get(address)
            with CaptureQueriesContext(connection) as queries:
                assert visitor.get(address).status_code < 400
            found[visitor, address] = len(queries)
        assignment.regrade.delete()
        assignment.refresh_from_db()
        return found

    small = counts(2)
    for title in "AB":
        times = {name: getattr(assignment, name) for name in ("opens_at", "due_at", "closes_at")}
        another = course.assignments.create(title=title, published=True, **times)
        versions.post(another, problem())
        another.items.create(name="Report", points=1)
        intake.receive(another, world.student, intake.Upload({"a.py": b"x = 1"}))
        world.submit(CRASHES)
        world.submit(CRASHES, world.classmate)
    assert counts(40) == small
