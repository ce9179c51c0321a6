"""The one answer to "does this result need a person?", for class runs and the site.

`review_reasons` lists what is open. Each kind of reason has a function in `scoring` that settles
it, after which the reason is no longer listed:

    UNPROVEN        override_rule(result, reason.task, reason.rule, verdict, why)
    SPEED_WITHHELD  override_speed(result, reason.task, counts, why)
    UNREADABLE      confirm_score(result), once staff have looked at the files
    INTERRUPTED     grade it again, or confirm_score(result)
    ADAPTER         mend the adapter and grade it again, or confirm_score(result)

A student's own crash, load error or endless loop is no reason: it leaves nothing to decide.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from judge.audit.findings import RuleFinding
from judge.core.messages import Message, code_of
from judge.core.terms import Rule, RuleVerdict
from judge.grading.result import Result, TaskResult
from judge.grading.scoring import search_is_shown, speed_share


class ReviewKind(StrEnum):
    """The values are stable: they may be stored and exported."""

    UNREADABLE = "unreadable"
    """The hand-in holds something that the judge could not read."""
    INTERRUPTED = "interrupted"
    """The clock ended part of the grading, and not the solver's own use of time."""
    ADAPTER = "adapter"
    """The adapter or a support file failed, which may or may not be the student's fault."""
    UNPROVEN = "unproven"
    """The solver works, but its search neither shows a rule nor breaks it."""
    SPEED_WITHHELD = "speed_withheld"
    """The time would earn points, but the judge could not tell that a real search made it."""


@dataclass(frozen=True)
class ReviewReason:
    kind: ReviewKind
    message: Message
    """What is open, in words that both staff and the student may read."""
    task: str = ""
    """Empty where it concerns the whole hand-in."""
    rule: Rule | None = None


def review_reasons(result: Result) -> list[ReviewReason]:
    """Why a person should look at this result; empty if nobody needs to."""
    reasons = [ReviewReason(ReviewKind.UNREADABLE, message) for message in result.unreadable]
    return reasons + [reason for task in result.tasks for reason in _task_reasons(task)]


def needs_review(result: Result) -> bool:
    return bool(review_reasons(result))


def solver_failed(finding: RuleFinding) -> bool:
    """The rule is unproven because the solver failed on the probes, or on a step's states."""
    return code_of(finding.message) in ("audit.crashed", "audit.none_finished", "steps.unchecked")


def _task_reasons(task: TaskResult) -> Iterator[ReviewReason]:
    if task.interrupted:
        message = Message("review.interrupted", tasks=[task.name])
        yield ReviewReason(ReviewKind.INTERRUPTED, message, task.name)
    if task.course_fault:
        message = Message("adapter.review", tasks=[task.name])
        yield ReviewReason(ReviewKind.ADAPTER, message, task.name)
    # Rules that a busy machine left unchecked are part of the interruption.
    unchecked = task.not_run and task.not_run.rules and task.not_run.machine_busy
    for rule, finding in task.rules.items() if task.answered and not unchecked else ():
        if finding.verdict is RuleVerdict.UNPROVEN and not solver_failed(finding):
            message = Message("review.unproven", task=task.name, rules=[rule.label])
            yield ReviewReason(ReviewKind.UNPROVEN, message, task.name, rule)
    if _speed_is_withheld(task):
        message = Message("review.speed_withheld", task=task.name)
        yield ReviewReason(ReviewKind.SPEED_WITHHELD, message, task.name)


def _speed_is_withheld(task: TaskResult) -> bool:
    """Not where the points wait on a rule's verdict: settling that rule settles them too."""
    speed = task.speed
    if speed is None or not speed.doubt or speed.failed or speed.staff_decision:
        return False
    return speed_share(speed) > 0 and search_is_shown(task.rules)
