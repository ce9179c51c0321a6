"""Deadlines, penalties, and which attempt counts."""

from datetime import UTC, datetime, timedelta

import pytest

from judge.course.grades.standings import hidden_released
from judge.course.models import Submission
from judge.course.reviewing import reviews
from judge.course.submissions import results
from tests.course.world import BACKWARDS, CRASHES, HIDDEN_REGION, SEED, Visitor, api_client, path

TICK = timedelta(microseconds=1)
SETTINGS = {
    "title": "Lab",
    "opens_at": "2026-01-01T00:00",
    "closes_at": "2026-12-01T00:00",
    "late_percent_per_day": 10,
    "counts": "best",
    "release": "close",
    "published": "on",
}


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def received(submission, moment):
    Submission.objects.filter(pk=submission.pk).update(received_at=moment)


@pytest.mark.parametrize(
    ("typed", "instant", "shown"),
    [
        ("2026-03-07T23:59", "2026-03-08T04:59", "Sat 7 Mar 2026, 23:59 UTC-5"),
        ("2026-03-08T23:59", "2026-03-09T03:59", "Sun 8 Mar 2026, 23:59 UTC-4"),
        ("2026-10-31T23:59", "2026-11-01T03:59", "Sat 31 Oct 2026, 23:59 UTC-4"),
        ("2026-11-01T23:59", "2026-11-02T04:59", "Sun 1 Nov 2026, 23:59 UTC-5"),
    ],
)
def test_due_times_are_right_on_both_sides_of_daylight_saving(world, typed, instant, shown):
    instructor = Visitor(world.instructor)
    instructor.send("assignment-settings", world.assignment, **SETTINGS, due_at=typed)
    terms = world.standing().terms
    assert terms.due_at == utc(instant)
    assert shown in Visitor(world.student).open("assignment", world.assignment).text
    assert f'value="{typed}"' in instructor.open("assignment-settings", world.assignment).text
    assert [terms.days_late(utc(instant) + after) for after in (0 * TICK, TICK)] == [0, 1]


@pytest.mark.parametrize(
    ("due", "days", "hours"),
    [
        ("2026-06-01T17:00", 1, 24),
        ("2026-03-07T23:59", 1, 24),
        ("2026-03-07T02:30", 1, 24),
        ("2026-03-06T23:59", 3, 72),
        ("2026-10-31T23:59", 1, 25),
        ("2026-10-31T01:30", 1, 25),
        ("2026-10-30T23:59", 1, 24),
        ("2026-10-30T23:59", 3, 73),
    ],
)
def test_a_late_day_ends_at_the_later_of_24_hours_and_the_same_local_time(world, due, days, hours):
    world.set(due_at=datetime.fromisoformat(due).replace(tzinfo=world.course.zone))
    terms = world.standing().terms
    end = terms.due_at + timedelta(hours=hours)
    moments = (end - timedelta(minutes=45), end, end + TICK)
    assert [terms.days_late(moment) for moment in moments] == [days, days, days + 1]


@pytest.mark.parametrize("typed", ["2026-03-08T02:30", "2026-11-01T01:30"])
def test_a_time_that_is_skipped_or_repeated_is_refused(world, typed):
    response = Visitor(world.instructor).send(
        "assignment-settings", world.assignment, **SETTINGS, due_at=typed
    )
    assert response.status_code == 400
    assert "The clocks change that night in America/New_York" in response.text


def test_lateness_goes_by_receipt_however_late_the_grading(world, grade_all):
    submission = world.submit()
    world.set(due_at=submission.received_at, closes_at=submission.received_at)
    grade_all()
    assert world.standing().total == 50


@pytest.mark.parametrize(("hours", "percent", "points"), [(1, 10, 45), (49, 10, 35), (49, 40, 0)])
def test_the_penalty_is_per_started_day_and_stops_at_nothing(
    world, grade_all, hours, percent, points
):
    world.set(due_at=timedelta(hours=-hours), late_percent_per_day=percent)
    world.submit()
    grade_all()
    assert world.standing().total == points


def test_the_best_attempt_is_chosen_after_penalties(world, grade_all):
    world.set(due_at=timedelta(hours=-49))
    received(world.submit(BACKWARDS), world.assignment.due_at)
    world.submit()
    grade_all()
    standing = world.standing()
    assert [each.points for each in standing.attempts] == [40, 35]
    assert standing.counted.number == 1
    world.set(counts="last")
    assert world.standing().total == 35


def test_an_extension_lifts_the_penalty_afterwards_and_for_one_student(world, grade_all):
    world.set(due_at=timedelta(hours=-30))
    world.submit()
    world.submit(member=world.classmate)
    grade_all()
    instructor = Visitor(world.instructor)
    grant = {"student": world.student.pk, "reason": "Ill"}
    instructor.send("extensions", world.assignment, **grant, due_at="2199-01-01T12:00")
    assert (world.standing().total, world.standing(world.classmate).total) == (50, 40)

    world.set(attempt_limit=1)
    instructor.send("extensions", world.assignment, **grant, extra_attempts=2)
    assert (world.standing().total, world.standing().attempts_left) == (50, 2)

    instructor.send("withdraw", world.assignment, world.student.extensions.get(), reason="A slip")
    assert world.standing().total == 40
    reasons = world.course.log.filter(kind="grade", actor=world.instructor, student=world.student)
    assert [each.reason for each in reasons.order_by("id")] == ["Ill", "Ill", "A slip"]


@pytest.mark.parametrize("counts", ["best", "last"])
def test_a_fault_of_the_judge_is_never_a_zero(world, grade_all, counts):
    world.set(counts=counts)
    results.give_up(world.submit().pk, "The sandbox died.")
    assert (world.standing().total, world.standing().pending) == (None, True)
    world.submit(BACKWARDS, world.classmate)
    grade_all()
    results.give_up(world.submit(member=world.classmate).pk, "The sandbox died.")
    standing = world.standing(world.classmate)
    assert (standing.total, standing.pending) == (40, True)


def test_a_hand_mark_outlasts_another_attempt_and_takes_no_penalty(world, grade_all):
    reviews.mark(world.ta, world.submit(CRASHES), world.item, 15, "Good")
    world.set(due_at=timedelta(hours=-1))
    world.submit()
    grade_all()
    assert world.standing().total == 45 + 15


def test_hidden_cases_wait_for_the_last_extension_and_the_seed_never_shows(world, grade_all):
    submission = world.submit(CRASHES)
    grade_all()

    def shown():
        page = Visitor(world.student).open("submission", submission).text
        answer = api_client(world.student).get(path("api-submission", submission)).text
        assert str(SEED) not in page + answer
        assert (HIDDEN_REGION in page) == (HIDDEN_REGION in answer)
        return HIDDEN_REGION in page

    assert not shown()
    extension = world.assignment.extensions.create(
        student=world.classmate, due_at=world.assignment.closes_at
    )
    world.set(due_at=timedelta(hours=-2), closes_at=timedelta(hours=-1))
    assert not shown()
    extension.delete()
    assert shown()
    world.set(release="never")
    assert not shown()
    world.set(release="now", closes_at=timedelta(days=1))
    assert hidden_released(world.assignment)
