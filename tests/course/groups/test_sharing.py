"""What partners share while they are a group."""

import csv
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile as Upload
from django.db import connection

from judge.course.models import Submission
from judge.course.reviewing import review_queue, reviews
from judge.course.submissions import intake
from tests.course.groups.steps import pair
from tests.course.world import BACKWARDS, RIGHT, Visitor, World, api_client, path

REPORT = {"Report": intake.File("report.txt", b"our report")}


def test_partners_have_one_set_of_attempts_and_one_grade(world, grade_all):
    world.set(attempt_limit=2)
    pair(world)
    first, second = world.submit(attachments=REPORT), world.submit(BACKWARDS, world.classmate)
    assert (first.number, second.number) == (1, 2)
    assert Visitor(world.student).send("submit", world.assignment, code=RIGHT).status_code == 403
    grade_all()
    reviews.mark(world.ta, second, world.item, 15, "Good")
    everyone = world.student, world.classmate, world.third
    assert [world.standing(each).total for each in everyone] == [65, 65, None]
    logged = world.course.log.filter(kind="grade").values_list("student", flat=True)
    assert sorted(logged) == [world.student.pk, world.classmate.pk]

    theirs = {"submission": first, "source-zip": first, "changes": second}
    theirs |= {"file": first.files.first(), "attachment": first.attachments.get()}
    for name, row in theirs.items():
        assert Visitor(world.classmate).open(name, row).status_code == 200, name
        assert Visitor(world.third).open(name, row).status_code == 404, name
    api = api_client(world.classmate)
    (listed,) = api.get(path("api-assignments")).json()["assignments"]
    assert (listed["group"], listed["grade"]) == (["student1", "student2"], 65)
    detail = api.get(path("api-submission", first)).json()
    assert (detail["handed_in_by"], list(detail["attachments"])) == ("Student1", ["Report"])


def test_a_report_from_one_partner_goes_to_the_attempt_of_the_other(world):
    pair(world)
    submission = world.submit(attachments=REPORT)
    reviews.mark(world.ta, submission, world.item, 15, "Good")
    Visitor(world.classmate).send("submit", world.assignment, files=Upload("new.pdf", b"%PDF-1.7"))
    assert submission.attachments.latest("id").name == "new.pdf"
    assert world.standing().outdated == world.standing(world.classmate).outdated == {world.item.pk}


def test_an_extension_holds_for_the_group_and_is_not_taken_along(world):
    world.set(attempt_limit=1)
    later = world.assignment.due_at + timedelta(days=2)
    world.assignment.extensions.create(student=world.student, due_at=later, extra_attempts=2)
    pair(world)
    own = world.standing(world.classmate)
    assert (own.terms.due_at, own.attempts_left) == (later, 3)
    Visitor(world.classmate).send("group-leave", world.assignment)
    own = world.standing(world.classmate)
    assert (own.terms.due_at, own.attempts_left) == (world.assignment.due_at, 1)


def test_an_adjustment_is_for_one_member_alone(world, grade_all):
    pair(world)
    submission = world.submit()
    grade_all()
    ta = Visitor(world.ta)
    ta.send("groups-adjust", world.assignment, student="student1", points=-7.5, reason="Absent")
    assert (world.standing().total, world.standing(world.classmate).total) == (42.5, 50)
    assert "from 50 to 42.5" in world.course.log.get(kind="grade", student=world.student).what
    assert "Absent" in Visitor(world.student).open("assignment", world.assignment).text
    for name, row in {"assignment": world.assignment, "submission": submission}.items():
        page = Visitor(world.classmate).open(name, row).text
        assert "Absent" not in page
        assert "42.5" not in page
    text = ta.open("gradebook-csv", world.course).content.decode("utf-8-sig")
    rows = csv.DictReader(text.splitlines())
    assert [(row["Lab"], row["Lab: group"], row["Lab: adjustment"]) for row in rows] == [
        ("42.5", "student1 student2", "-7.5"),
        ("50", "student1 student2", ""),
        ("", "", ""),
    ]
    ta.send("groups-adjust", world.assignment, student="student1", points=-99, reason="Absent")
    assert world.standing().total == 0


def test_either_partner_asks_for_a_review_and_staff_see_it_once(world, grade_all):
    pair(world)
    submission = world.submit()
    grade_all()
    Visitor(world.classmate).send("ask", submission, message="Why?")
    (entry,) = review_queue.entries(world.assignment, review_queue.Filters())
    assert (entry.need, entry.partners) == (review_queue.Need.REQUEST, (world.classmate,))
    assert len(review_queue.entries(world.assignment, review_queue.Filters(section="B"))) == 1
    assert "<b>Student2</b> asked" in Visitor(world.ta).open("submission", submission).text
    assert "1 waiting" in Visitor(world.ta).open("course", world.course).text


def test_partners_who_submit_at_once_cannot_pass_the_limit(transactional_db, monkeypatch):
    world = World()
    world.set(group_size=2, attempt_limit=2)
    pair(world)
    world.submit()
    counted, obstacle = threading.Barrier(2), intake.why_no_attempt

    def once_the_other_has_counted(*arguments):
        # Under the lock they never get here together, and the wait runs out.
        with suppress(threading.BrokenBarrierError):
            counted.wait(timeout=2)
        return obstacle(*arguments)

    monkeypatch.setattr(intake, "why_no_attempt", once_the_other_has_counted)

    def send(visitor):
        try:
            return visitor.send("submit", world.assignment, code=RIGHT).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        statuses = sorted(pool.map(send, [Visitor(world.student), Visitor(world.classmate)]))
    assert (statuses, Submission.objects.count()) == ([302, 403], 2)
