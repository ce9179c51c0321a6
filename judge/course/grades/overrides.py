"""A result with the decisions of staff applied, and what further decisions could add to it.

It imports no models, so that migrations can use it.
"""

from collections.abc import Iterable
from typing import Any

from judge.core.terms import Rule, RuleVerdict
from judge.grading.result import Result, TaskResult
from judge.grading.review import ReviewKind, review_reasons
from judge.grading.scoring import override_rule, override_speed


def has_time(task: TaskResult) -> bool:
    """Whether the task has a measured time that staff can decide about."""
    return task.speed is not None and not task.speed.failed


def with_overrides(result: Result, rules: Iterable[Any], speeds: Iterable[Any] = ()) -> Result:
    """Takes rows of `RuleOverride` and `SpeedOverride`.

    An override of a rule or a time that this result lacks has no effect. It is kept, since a later
    regrade may bring them back.
    """
    required = {(task.name, rule) for task in result.tasks for rule in task.rules}
    for each in rules:
        rule = Rule(each.rule)
        if (each.task, rule) in required:
            result = override_rule(result, each.task, rule, RuleVerdict(each.verdict), each.reason)
    timed = {task.name for task in result.tasks if has_time(task)}
    for each in speeds:
        if each.task in timed:
            result = override_speed(result, each.task, each.counts, each.reason)
    return result


def review_columns(result: Result) -> dict[str, Any]:
    """What lists need to know of `review_reasons`, as the columns of `Outcome`."""
    kinds = {reason.kind for reason in review_reasons(result)}
    return {
        "review_kinds": " ".join(kind for kind in ReviewKind if kind in kinds),
        "points_in_doubt": round(_best_possible_score(result) - result.score, 2),
    }


def _best_possible_score(result: Result) -> float:
    """The score if every open question were decided for the student."""
    unfinished = set()
    for reason in review_reasons(result):
        if reason.kind in (ReviewKind.INTERRUPTED, ReviewKind.ADAPTER):
            unfinished.add(reason.task)
        elif reason.kind is ReviewKind.SPEED_WITHHELD:
            result = override_speed(result, reason.task, True, "")
        elif reason.rule:
            result = override_rule(result, reason.task, reason.rule, RuleVerdict.USED, "")
        else:
            return result.max_score
    return sum(task.max_score if task.name in unfinished else task.score for task in result.tasks)
