"""New versions of a problem, and regrading in stages."""

import pytest

from judge.core.terms import Rule, RuleVerdict
from judge.course.assignments import versions
from judge.course.grades import regrades
from judge.course.models import Blob, Grading, Regrade, Submission
from judge.course.queue.models import Job
from judge.course.reviewing import reviews
from judge.course.submissions import results
from tests.course.world import BACKWARDS, Visitor, problem

DOUBLED = {"search": (80, (Rule.BACKTRACKING, Rule.FIXED_ORDER)), "again": (10, ())}


@pytest.fixture
def instructor(world, grade_all):
    """Two students have 40 of 50, and then the first task is doubled."""
    world.submit(BACKWARDS)
    world.submit(BACKWARDS, world.classmate)
    grade_all()
    versions.post(world.assignment, problem(), DOUBLED)
    return Visitor(world.instructor)


def totals(world):
    return world.standing().total, world.standing(world.classmate).total


def settle(instructor, world, action):
    staged = Regrade.objects.get()
    return instructor.send("regrade-end", world.assignment, staged, action=action, reason="Doubled")


def test_nothing_changes_until_it_is_applied_and_overrides_survive(world, instructor, grade_all):
    own = world.student.submissions.get()
    reviews.override_rule(world.ta, own, "search", Rule.FIXED_ORDER, RuleVerdict.USED, "Agreed")
    instructor.send("regrade-all", world.assignment)
    assert "has not finished" in settle(instructor, world, "apply").text
    grade_all()
    assert totals(world) == (50, 40)
    preview = [(c.before.total, c.after.total) for c in regrades.changes(Regrade.objects.get())]
    assert preview == [(50, 90), (40, 70)]
    assert "2 grades would change" in instructor.open("regrade", world.assignment).text

    settle(instructor, world, "apply")
    assert totals(world) == (90, 70)
    for each in Submission.objects.all():
        kept = results.outcome(results.full_result(each))
        assert (each.score, each.verdicts) == (kept["score"], kept["verdicts"])
        assert each.findings == list(map(list, kept["findings"]))
        assert each.version.number == 2
    entry = world.course.log.get(submission=own, actor=world.instructor)
    assert (entry.what, entry.reason) == ("Regraded with version 2. Score 50 → 90.", "Doubled")


def test_scores_marks_and_comments_by_staff_survive(world, instructor, grade_all):
    own = world.student.submissions.get()
    reviews.override_score(world.ta, own, 33, "By hand")
    reviews.mark(world.ta, own, world.item, 5, "Thin")
    own.comments.create(author=world.ta, text="Look here")
    instructor.send("regrade-all", world.assignment)
    grade_all()
    assert "1 grade would change" in instructor.open("regrade", world.assignment).text
    settle(instructor, world, "apply")
    assert (totals(world), own.comments.count()) == ((38, 70), 1)


def test_an_override_of_a_rule_that_is_no_longer_required_lies_dormant(
    world, instructor, grade_all
):
    own = world.student.submissions.get()
    reviews.override_rule(world.ta, own, "search", Rule.BACKTRACKING, RuleVerdict.VIOLATED, "Why")
    versions.post(world.assignment, problem(), {"again": (10, ())})
    instructor.send("regrade-one", own)
    grade_all()
    settle(instructor, world, "apply")
    assert totals(world) == (10, 40)


@pytest.mark.parametrize("finished", [False, True])
def test_cancelling_leaves_no_trace(world, instructor, grade_all, finished):
    def counts():
        return [table.objects.count() for table in (Blob, Grading, Job, Regrade)]

    before = counts()
    instructor.send("regrade-all", world.assignment)
    assert instructor.send("regrade-all", world.assignment).status_code == 409
    if finished:
        grade_all()
    settle(instructor, world, "cancel")
    assert (counts(), totals(world)) == (before, (40, 40))


def test_a_submission_that_the_judge_fails_on_keeps_its_result(world, instructor, grade_all):
    instructor.send("regrade-all", world.assignment)
    failing = Grading.objects.get(regrade__isnull=False, submission__student=world.student)
    Job.objects.filter(kind=regrades.JOB, subject_id=failing.pk).update(state="failed")
    regrades.give_up(failing.pk, "The sandbox died.")
    grade_all()
    assert "The judge failed on 1" in instructor.open("regrade", world.assignment).text
    settle(instructor, world, "apply")
    assert totals(world) == (40, 70)
    assert "graded out of another total" in instructor.open("gradebook-csv", world.course).text

    instructor.send("regrade-all", world.assignment, outdated=1)
    assert Regrade.objects.get().gradings.count() == 1


def test_a_slow_first_grading_cannot_land_on_top_of_a_regrade(world, grade_all):
    submission, instructor = world.submit(BACKWARDS), Visitor(world.instructor)
    first = Job.objects.filter(kind=results.JOB)
    first.update(state="failed")
    versions.post(world.assignment, problem(), DOUBLED)
    instructor.send("regrade-one", submission)
    grade_all()
    first.update(state="waiting")
    settle(instructor, world, "apply")
    grade_all()
    assert world.standing().total == 70
