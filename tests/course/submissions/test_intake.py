"""Handing in."""

import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile as Upload
from django.db import OperationalError, connection

from judge.course.limits import MB
from judge.course.models import Blob, Submission
from judge.course.queue import jobs
from judge.course.queue.models import Job
from judge.course.submissions import intake, results, storage
from judge.course.web import throttle
from judge.course.web.refusals import Refusal
from judge.files.archives import write_zip
from tests.course.world import BACKWARDS, RIGHT, Visitor, World, path


def solver(name="solver.py", code=RIGHT):
    return Upload(name, code.encode())


def refusals(world):
    return [entry.what for entry in world.course.log.filter(kind="refusal", actor=world.student)]


def test_a_receipt_comes_at_once_and_turns_into_the_report(world, grade_all):
    student = Visitor(world.student)
    world.submit(member=world.classmate)
    address = student.send("submit", world.assignment, files=solver())["Location"]
    page = student.get(address).text
    assert hashlib.sha256(RIGHT.encode()).hexdigest() in page
    assert "Place 2 in the queue" in page
    grade_all()
    assert "data-live" not in student.get(address + "progress/").text
    assert "Full marks" in student.get(address).text


def test_pasted_code_has_the_checksum_of_the_file_that_it_came_from(world):
    Visitor(world.student).send("submit", world.assignment, code=RIGHT.replace("\n", "\r\n"))
    assert Submission.objects.get().checksum == hashlib.sha256(RIGHT.encode()).hexdigest()


def test_a_zip_is_unpacked_and_its_checksum_can_be_worked_out_by_hand(world):
    files = {"b.py": b"x = 1\n", "a.py": RIGHT.encode()}
    packed = write_zip({f"lab/{name}": data for name, data in files.items()})
    Visitor(world.student).send("submit", world.assignment, files=Upload("lab.zip", packed))
    submission = Submission.objects.get()
    assert storage.files(submission.archive) == files
    lines = "".join(f"{hashlib.sha256(files[n]).hexdigest()}  {n}\n" for n in sorted(files))
    assert submission.checksum == hashlib.sha256(lines.encode()).hexdigest()


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (lambda item: {}, "There is no code"),
        (lambda item: {"files": Upload("lab.zip", b"not a zip")}, "zip"),
        (lambda item: {"files": solver(code="#" * MB)}, "solver.py"),
        (lambda item: {"files": solver(), "code": "x = 1"}, "one or the other"),
        (lambda item: {"files": [solver(), solver(code=BACKWARDS)]}, "same name"),
        (lambda item: {"files": solver(), item: Upload("r.pdf", b"")}, "r.pdf is empty"),
        (lambda item: {"files": solver(), item: Upload("r.pdf", bytes(11 * MB))}, "than 10 MB"),
        (lambda item: {"files": Upload("big.zip", bytes(33 * MB))}, "limit here is 32 MB"),
    ],
)
def test_a_refused_upload_says_why_is_logged_and_leaves_nothing(world, data, why):
    blobs = Blob.objects.count()
    fields = data(f"item{world.item.pk}")
    response = Visitor(world.student).send("submit", world.assignment, **fields)
    assert response.status_code in (400, 413)
    assert why in response.text
    (logged,) = refusals(world)
    assert why in logged
    assert (Submission.objects.count(), Job.objects.count(), Blob.objects.count()) == (0, 0, blobs)


def test_after_closing_pasted_code_is_refused_but_not_lost(world):
    world.set(due_at=timedelta(hours=-2), closes_at=timedelta(seconds=-1))
    response = Visitor(world.student).send("submit", world.assignment, code="my_work = 1")
    assert response.status_code == 403
    assert "my_work = 1" in response.text
    assert refusals(world)[0].startswith("Submissions closed on")


def test_an_extension_keeps_it_open_and_staff_can_always_try(world):
    later = world.assignment.closes_at
    world.set(due_at=timedelta(hours=-2), closes_at=timedelta(hours=-1), attempt_limit=1)
    world.assignment.extensions.create(student=world.student, due_at=later)
    assert world.submit().number == 1
    assert [world.submit(member=world.ta).number for _ in range(2)] == [1, 2]


def test_a_fault_of_the_judge_costs_no_attempt_even_once_it_is_retried(world, grade_all):
    world.set(attempt_limit=1)
    first = world.submit()
    with pytest.raises(Refusal, match="no attempt left"):
        world.submit()
    Job.objects.update(state="failed")
    results.give_up(first.pk, "Docker said /secret/path")
    page = Visitor(world.student).open("submission", first).text
    assert "used no attempt" in page
    assert "/secret/path" not in page
    ta = Visitor(world.ta)
    assert "/secret/path" in ta.open("submission", first).text
    ta.send("retry", first)
    grade_all()
    assert (world.standing().total, world.standing().attempts_left) == (50, 1)


def test_a_form_sent_twice_is_one_attempt_but_other_code_is_another(world):
    student = Visitor(world.student)
    sent = [
        student.send("submit", world.assignment, code=c, key="k") for c in (RIGHT, RIGHT, BACKWARDS)
    ]
    assert sent[0]["Location"] == sent[1]["Location"] != sent[2]["Location"]


def test_submissions_at_the_same_instant_cannot_pass_the_limit(transactional_db, monkeypatch):
    world = World()
    world.set(attempt_limit=2)
    world.submit()
    counted, obstacle = threading.Barrier(6), intake.why_no_attempt

    def once_the_others_have_counted(*arguments):
        # Under the lock they never get here together, and the wait runs out.
        try:
            counted.wait(timeout=0.5)
        finally:
            return obstacle(*arguments)  # noqa: B012

    monkeypatch.setattr(intake, "why_no_attempt", once_the_others_have_counted)

    def send(visitor):
        try:
            return visitor.send("submit", world.assignment, code=RIGHT).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        statuses = sorted(pool.map(send, [Visitor(world.student) for _ in range(6)]))
    assert statuses == [302, 403, 403, 403, 403, 403]
    assert Submission.objects.count() == 2


def test_no_receipt_without_a_job(world, monkeypatch):
    def fail(*_, **__):
        raise OperationalError("the connection is lost")

    monkeypatch.setattr(jobs, "enqueue", fail)
    response = Visitor(world.student).send("submit", world.assignment, code=RIGHT)
    assert (response.status_code, Submission.objects.count()) == (503, 0)


def test_uploads_are_throttled_for_each_student(world):
    for _ in range(throttle.UPLOADS.limit):
        throttle.UPLOADS.take(world.student.user_id)
    student = Visitor(world.student)
    for _ in range(3):
        response = student.send("submit", world.assignment, code=RIGHT)
    assert response.status_code == 429
    assert refusals(world) == ["Too many uploads. Try again in 10 minutes."]
    assert world.submit(member=world.classmate)


def test_a_report_can_follow_later_and_is_never_shown_as_a_page(world):
    world.set(attempt_limit=1)
    submission, student = world.submit(), Visitor(world.student)

    def attach():
        file = Upload('报告" 1.html', b"<script>alert(1)</script>", "text/html")
        return student.send("attach", submission, **{f"item{world.item.pk}": file})

    assert attach().status_code == 302
    response = Visitor(world.ta).open("attachment", submission.attachments.get())
    assert response.content == b"<script>alert(1)</script>"
    assert response["Content-Type"] == "application/octet-stream"
    assert (
        response["Content-Disposition"]
        == "attachment; filename*=utf-8''%E6%8A%A5%E5%91%8A_%201.html"
    )
    world.set(due_at=timedelta(hours=-2), closes_at=timedelta(hours=-1))
    assert attach().status_code == 403


def test_history_shows_what_changed_and_what_counts(world, grade_all):
    world.submit(BACKWARDS)
    student = Visitor(world.student)
    student.send("submit", world.assignment, files=solver("solver (1).py"))
    grade_all()
    page = student.get(path("changes", Submission.objects.latest("id"))).text
    assert (page.count('"line removed"'), page.count('"line added"')) == (1, 1)
    assert "Fixed</span> Fixed order violated" in page
    history = student.open("assignment", world.assignment).text
    assert history.index("Attempt 2") < history.index("Counts") < history.index("Attempt 1")
    assert "1 hidden case counts" in history


def test_a_very_long_program_makes_a_page_of_bounded_size(world):
    world.submit("x = 1\n" * 40_000)
    second = world.submit("x = 2\n\n" * 30_000)
    for name in ("submission", "changes"):
        assert len(Visitor(world.student).open(name, second).content) < MB
