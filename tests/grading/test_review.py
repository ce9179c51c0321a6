import json
from dataclasses import replace
from pathlib import Path

import pytest

from judge import load_problem
from judge.audit.findings import RuleFinding
from judge.core.errors import SubmissionError
from judge.core.messages import Message
from judge.core.terms import CaseVerdict, Rule, RuleVerdict
from judge.grading.grader import ungradable
from judge.grading.result import CaseResult, Result, Speed
from judge.grading.review import needs_review, review_reasons
from judge.grading.scoring import confirm_score, override_rule, override_speed, score_task

PROBLEM = load_problem("queens")
EVERY = PROBLEM.tasks[1]  # answers 18, backtracking 16, speed 6
NO_RULES = replace(EVERY, requires=(), weights={"answers": 3, "speed": 1})
QUICK = Speed(1.0, 0.1, 0.1, full=4, half=12, pairs=3)
WITHHELD = replace(QUICK, doubt=Message.verbatim("No search."))
RELEASED = Path(__file__).parents[1] / "course/operations/releases/0.1.0/result.json"


def result_of(task=EVERY, verdict="used", speed=None, cases=("accepted",)):
    rules = dict.fromkeys(task.requires, RuleFinding(RuleVerdict(verdict), 0, 0, ""))
    cases = tuple(CaseResult("a", CaseVerdict(case), shown=(0,)) for case in cases)
    scored = score_task(task, cases, rules, speed)
    return replace(
        ungradable(PROBLEM, SubmissionError(""), "none"), tasks=(scored,), score=scored.score
    )


def kinds(result):
    return [(reason.kind, reason.task, reason.rule) for reason in review_reasons(result)]


def test_an_unproven_rule_is_one_reason_with_the_speed_that_waits_on_it():
    result = result_of(verdict="unproven", speed=WITHHELD)
    assert kinds(result) == kinds(result.for_student()) == [("unproven", "every", "backtracking")]
    for verdict in (RuleVerdict.USED, RuleVerdict.VIOLATED):
        assert not needs_review(override_rule(result, "every", Rule.BACKTRACKING, verdict, "Read."))


@pytest.mark.parametrize("failure", ["runtime_error", "load_error", "time_limit", "memory_limit"])
def test_a_solver_that_breaks_down_leaves_nothing_to_decide(failure):
    assert not needs_review(result_of(verdict="unproven", cases=(failure, failure, "skipped")))


@pytest.mark.parametrize(("counts", "score"), [(True, 40), (False, 30)])
def test_withheld_speed_points_wait_for_a_person_where_no_rule_is_required(counts, score):
    result = result_of(NO_RULES, speed=WITHHELD)
    assert (kinds(result), result.score) == ([("speed_withheld", "every", None)], 30)
    settled = override_speed(result, "every", counts, "Read it.")
    assert (kinds(settled), settled.score) == ([], score)


@pytest.mark.parametrize("change", [{"ratio": 13}, {"stopped": True}, {"failed": True}])
def test_a_time_that_earns_nothing_anyway_needs_nobody(change):
    assert not needs_review(result_of(NO_RULES, speed=replace(WITHHELD, **change)))


def test_a_decision_on_speed_outlasts_one_on_a_rule():
    result = override_speed(result_of(verdict="unproven", speed=WITHHELD), "every", False, "Table.")
    assert override_rule(result, "every", Rule.BACKTRACKING, RuleVerdict.USED, "Read.").score == 34


def test_unreadable_files_and_interrupted_tasks_wait_until_the_score_is_confirmed():
    result = result_of()
    result = replace(
        result,
        unreadable=(Message.verbatim("work.rar is a RAR archive."),),
        tasks=(replace(result.tasks[0], interrupted=True),),
    )
    assert kinds(result) == [("unreadable", "", None), ("interrupted", "every", None)]
    assert (kinds(confirm_score(result)), confirm_score(result).notes) == ([], result.unreadable)


def test_a_result_of_the_first_release_is_judged_alike():
    stored = json.loads(RELEASED.read_text())
    assert not needs_review(Result.from_json(json.dumps(stored)))
    task = stored["tasks"][1]
    task["rules"]["backtracking"]["verdict"] = "unproven"
    assert kinds(Result.from_json(json.dumps(stored))) == [
        ("unproven", task["name"], "backtracking")
    ]
