"""Results that need a person, and how staff settle each reason."""

import json
from importlib import import_module

import pytest
from django.apps import apps

from judge.course.grades import regrades
from judge.course.models import Blob, Grading, Regrade, Submission
from judge.course.reviewing import review_queue, reviews
from judge.course.submissions import results
from judge.grading.review import review_reasons
from tests.course.world import BACKWARDS, CRASHES, STRAIGHT, Visitor


def stored_result(*, doubt="", verdict="accepted", rule=None, answers=10, **task_keys):
    """As 0.1.0 wrote one: 10 points for answers, 5 for speed, and perhaps 5 for a rule."""
    parts = [("answers", answers, 10), ("speed", 0 if doubt or answers < 10 else 5, 5)]
    parts += [("mrv", 0, 5)] if rule else []
    speed = {"ratio": 1, "cpu_seconds": 1, "reference_cpu_seconds": 1, "full": 2, "half": 4}
    scores = {"score": sum(p[1] for p in parts), "max_score": sum(p[2] for p in parts)}
    finding = {"verdict": rule, "chances": 0, "violations": 0, "message": ""}
    task = {
        "name": "fast", "entry": "solve", "goal": "one", **scores, **task_keys,
        "cases": [{"name": "oz", "verdict": verdict}],
        "rules": {"mrv": finding} if rule else {},
        "speed": speed | {"pairs": 3, "doubt": doubt} if answers == 10 else None,
        "parts": [{"name": n, "score": s, "max_score": m, "reason": ""} for n, s, m in parts],
    }  # fmt: skip
    result = {"problem": "town", "seed": 1, "sandbox": "none", "title": "Town", **scores}
    result |= {"kind": "coloring", "language": "python", "tasks": [task]}
    return json.dumps(result, separators=(",", ":"))


WITHHELD = stored_result(doubt="The trace is too short.")
INTERRUPTED = stored_result(answers=4, interrupted=True)


@pytest.fixture
def judged(world, grade_all, monkeypatch):
    """Makes the judge give this result to what is queued, or to a new attempt."""

    def judged(result, *, submit=True):
        submission = world.submit() if submit else None
        monkeypatch.setattr(results, "grade_against", lambda *_: result)
        grade_all()
        return submission

    return judged


def waiting(world):
    entries = review_queue.entries(world.assignment, review_queue.Filters())
    found = {each.attempt.number: each.reasons for each in entries if each.reasons}
    export = Visitor(world.ta).open("gradebook-csv", world.course).text
    assert bool(found) == ("a decision by staff" in export)
    return found


def regrade(world, judged, result):
    regrades.start(world.instructor, world.assignment, Submission.objects.all())
    judged(result, submit=False)
    changes = regrades.changes(Regrade.objects.get())
    regrades.apply(world.instructor, Regrade.objects.get(), "Why")
    return changes


def test_a_students_own_crash_needs_nobody_but_a_real_unproven_does(world, grade_all):
    world.submit(CRASHES)
    grade_all()
    assert waiting(world) == {}
    assert review_queue.entries(world.assignment, review_queue.Filters(verdict="unproven")) == []
    submission = world.submit(STRAIGHT)
    grade_all()
    assert waiting(world) == {2: ["unproven"]}
    page = Visitor(world.ta).open("submission", submission).text
    submission.refresh_from_db()
    first, _ = review_reasons(results.full_result(submission))
    assert f"Unproven:</b> {first.message}" in page


def test_withheld_speed_points_are_given_logged_kept_through_a_regrade_and_undone(world, judged):
    submission, ta = judged(WITHHELD), Visitor(world.ta)
    assert (waiting(world), world.standing().total) == ({1: ["speed_withheld"]}, 10)
    assert "Up to 5 more points" in ta.open("submission", submission).text
    for reason, listed in (("speed_withheld", True), ("unproven", False)):
        assert ("Student1" in ta.open("review", world.assignment, waits_for=reason).text) == listed

    def decide(decision, reason="It is a real search"):
        return ta.send("override-speed", submission, task="fast", decision=decision, reason=reason)

    assert decide("yes", " ").status_code == 400
    decide("yes")
    assert (waiting(world), world.standing().total) == ({}, 15)
    entry = world.course.log.get(kind="grade")
    assert entry.what == "Measured time in fast: as the judge found → counts. Score 10 → 15."
    assert (entry.actor, entry.reason) == (world.ta, "It is a real search")

    assert regrade(world, judged, WITHHELD) == []
    assert (waiting(world), world.standing().total) == ({}, 15)
    decide("no")
    assert (waiting(world), world.standing().total) == ({}, 10)
    decide("judge")
    assert waiting(world) == {1: ["speed_withheld"]}
    decide("yes")
    regrade(world, judged, stored_result(answers=4))
    assert (world.standing().total, decide("yes").status_code) == (4, 400)


def test_a_ta_has_an_interrupted_grading_done_again(world, judged):
    submission, ta = judged(INTERRUPTED), Visitor(world.ta)
    assert "Grade again" in ta.open("submission", submission).text
    assert ta.send("grade-again", submission).status_code == 302
    assert (waiting(world), world.standing().total) == ({1: ["interrupted"]}, 4)
    judged(stored_result(), submit=False)
    assert (waiting(world), world.standing().total) == ({}, 15)
    assert "Graded again. Score 4 → 15." in ta.open("submission", submission).text
    assert ta.send("grade-again", submission).status_code == 409


def test_keeping_the_score_is_logged_and_holds_until_a_regrade_raises_a_new_question(world, judged):
    submission = judged(WITHHELD)
    Visitor(world.ta).send("finish", submission)
    assert "The score stays 10" in world.course.log.get(kind="grade").what
    regrade(world, judged, WITHHELD)
    assert waiting(world) == {}
    regrade(world, judged, INTERRUPTED)
    assert waiting(world) == {1: ["interrupted"]}


def test_an_attempt_that_does_not_count_waits_if_a_decision_could_make_it_count(world, judged):
    judged(stored_result(answers=8))
    judged(INTERRUPTED)
    latest = judged(INTERRUPTED)
    assert (world.standing().counted.number, waiting(world)) == (1, {3: ["interrupted"]})
    reviews.finish(world.ta, latest, "")
    assert waiting(world) == {2: ["interrupted"]}
    judged(stored_result())
    assert waiting(world) == {}


def test_the_migration_judges_results_of_the_first_release_by_todays_definition(world):
    crashed = stored_result(verdict="runtime_error", rule="unproven", answers=0)
    unproven = stored_result(rule="unproven")
    for stored in (crashed, unproven, unproven, WITHHELD, stored_result()):
        submission = world.submit(BACKWARDS)
        results.store(submission.pk, stored)
        submission.gradings.update(result=Blob.keep(stored.encode()))
    overridden = Submission.objects.get(number=3)
    overridden.overrides.create(task="fast", rule="mrv", verdict="used", reason="Seen")
    for model in (Grading, Submission):
        model.objects.update(review_kinds="", points_in_doubt=0)

    migration = import_module("judge.course.migrations.0002_files_and_review_reasons")
    migration.fill_review_columns(apps, None)
    found = Submission.objects.order_by("id").values_list("review_kinds", "points_in_doubt")
    assert list(found) == [("", 0), ("unproven", 5), ("", 0), ("speed_withheld", 5), ("", 0)]
    assert overridden.gradings.get().review_kinds == "unproven"
