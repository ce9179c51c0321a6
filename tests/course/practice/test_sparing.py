"""Code that cannot be loaded uses no attempt, and nobody passes the limit by it."""

import pytest

from judge.course.models import Submission
from judge.course.web.refusals import Refusal
from tests.course.world import BACKWARDS, CRASHES, RIGHT, Visitor

BROKEN = RIGHT.replace("colors):", "colors)")


def test_it_holds_an_attempt_only_until_it_is_graded(world, grade_all):
    world.set(attempt_limit=1)
    broken = world.submit(BROKEN)
    with pytest.raises(Refusal, match="no attempt left"):
        world.submit()
    grade_all()
    assert (world.standing().attempts_left, world.standing().total) == (1, 0)
    assert "used no attempt" in Visitor(world.student).open("submission", broken).text
    world.submit(CRASHES)
    grade_all()
    assert world.standing().attempts_left == 0


def test_it_does_not_displace_the_last_attempt(world, grade_all):
    world.set(counts="last")
    world.submit(BACKWARDS)
    world.submit(BROKEN)
    grade_all()
    assert world.standing().total == 40


def test_with_the_setting_off_it_is_an_attempt_and_stays_one(world, grade_all):
    world.set(attempt_limit=2, counts="last", spares_unloadable=False)
    world.submit(BACKWARDS)
    world.submit(BROKEN)
    grade_all()
    world.set(spares_unloadable=True)
    assert (world.standing().attempts_left, world.standing().total) == (0, 0)


@pytest.mark.parametrize(("limit", "total"), [(1, 40), (2, 45), (3, 50), (None, 50)])
def test_points_from_a_regrade_count_only_within_the_limit(world, grade_all, limit, total):
    world.set(attempt_limit=limit)
    regraded = {}
    for score in (50, 45):
        regraded[world.submit(BROKEN).pk] = score
        grade_all()
    world.submit(BACKWARDS)
    grade_all()
    for pk, score in regraded.items():
        Submission.objects.filter(pk=pk).update(score=score)
    assert (world.standing().total, world.standing().attempts_left) == (total, limit and 0)
