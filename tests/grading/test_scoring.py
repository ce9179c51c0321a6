from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge import load_problem
from judge.audit.findings import RuleFinding
from judge.core.errors import SubmissionError
from judge.core.terms import CaseVerdict, Rule, RuleVerdict
from judge.grading.grader import ungradable
from judge.grading.result import CaseResult, Speed
from judge.grading.scoring import override_rule, score_task

PROBLEM = load_problem("queens")
EVERY = PROBLEM.tasks[1]  # answers 18, backtracking 16, speed 6
RIGHT = CaseResult("a", CaseVerdict.ACCEPTED, shown=(0,))
QUICK = Speed(1.0, 0.1, 0.1, full=4, half=12, pairs=2)


def scored(verdict=RuleVerdict.USED, speed=QUICK, cases=(RIGHT,)):
    return score_task(EVERY, cases, {Rule.BACKTRACKING: RuleFinding(verdict, 9, 0, "")}, speed)


def points(task):
    return [part.score for part in task.parts]


@given(st.integers(0, 100_000), st.lists(st.integers(1, 99), min_size=1, max_size=9))
def test_the_parts_add_up_to_the_tasks_points(hundredths, weights):
    task = replace(EVERY, points=hundredths / 100, weights=dict(enumerate(weights)))
    shares = task.points_by_part
    assert round(100 * sum(shares.values())) == hundredths
    for part, weight in enumerate(weights):
        assert shares[part] == pytest.approx(task.points * weight / sum(weights), abs=0.0101)


@pytest.mark.parametrize(
    ("changes", "earned"),
    [
        ({"ratio": 4}, 6),
        ({"ratio": 4.01}, 3),
        ({"ratio": 12}, 3),
        ({"ratio": 12.01}, 0),
        ({"stopped": True}, 0),
        ({"doubt": "No search."}, 0),
    ],
)
def test_speed_bands(changes, earned):
    assert points(scored(speed=replace(QUICK, **changes))) == [18, 16, earned]


def test_answers_earn_their_share():
    task = scored(RuleVerdict.UNPROVEN, None, (RIGHT, RIGHT, CaseResult("b", CaseVerdict.SKIPPED)))
    assert (points(task), task.score) == ([12, 0, 0], 12)


def overridden(task, verdict):
    result = replace(ungradable(PROBLEM, SubmissionError(""), "none"), tasks=(task,))
    result = override_rule(result, "every", Rule.BACKTRACKING, verdict, "Read it.")
    assert result.score == result.tasks[0].score == sum(points(result.tasks[0]))
    return points(result.tasks[0])


def test_an_override_moves_the_speed_points_that_waited_on_it():
    unproven = scored(RuleVerdict.UNPROVEN, replace(QUICK, doubt="No trace."))
    assert overridden(unproven, RuleVerdict.USED) == [18, 16, 6]
    assert overridden(unproven, RuleVerdict.VIOLATED) == [18, 0, 0]
    assert overridden(scored(), RuleVerdict.VIOLATED) == [18, 0, 0]


def test_an_override_does_not_mend_a_wrong_timed_answer():
    wrong = scored(RuleVerdict.UNPROVEN, replace(QUICK, doubt="Wrong.", failed=True))
    assert overridden(wrong, RuleVerdict.USED) == [18, 16, 0]
