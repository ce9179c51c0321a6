"""Changing a grade by hand. Every change is logged with who made it and why."""

from django.db import transaction
from django.utils import timezone

from judge.core.terms import Rule, RuleVerdict
from judge.course.courses import log
from judge.course.models import Mark, MarkedItem, Member, ReviewRequest, Submission
from judge.course.submissions import results
from judge.course.web.refusals import Refusal
from judge.reports.text import points


def _locked(submission: Submission) -> Submission:
    return Submission.objects.select_for_update(no_key=True).get(pk=submission.pk)


def _shown(score: float | None) -> str:
    return "none" if score is None else points(score)


@transaction.atomic
def override_rule(
    actor: Member,
    submission: Submission,
    task: str,
    rule: Rule,
    verdict: RuleVerdict | None,
    reason: str,
) -> None:
    """With no verdict, the judge's own stands again."""
    submission = _locked(submission)
    result = results.full_result(submission)
    findings = {t.name: t.rules for t in result.tasks} if result else {}
    if rule not in findings.get(task, {}):
        raise Refusal(f"The result has no verdict on {rule.label} in {task}.", status=409)
    submission.overrides.filter(task=task, rule=rule).delete()
    if verdict:
        submission.overrides.create(task=task, rule=rule, verdict=verdict, reason=reason)
    before = submission.score
    results.rescore(submission)
    change = f"{findings[task][rule].verdict} → {verdict or 'as the judge found'}"
    what = f"{rule.label} in {task}: {change}. Score {_shown(before)} → {_shown(submission.score)}."
    log.grade(actor, submission, what, reason)


@transaction.atomic
def override_score(actor: Member, submission: Submission, score: float | None, reason: str) -> None:
    submission = _locked(submission)
    what = f"Score set by staff: {_shown(submission.score_override)} → {_shown(score)}."
    submission.score_override, submission.override_reason = score, reason
    submission.save(update_fields=["score_override", "override_reason"])
    log.grade(actor, submission, what, reason)


@transaction.atomic
def mark(
    actor: Member, submission: Submission, item: MarkedItem, score: float | None, reason: str
) -> None:
    student = Member.objects.select_for_update(no_key=True).get(pk=submission.student_id)
    earlier = Mark.objects.filter(item=item, student=student)
    before = earlier.values_list("points", flat=True).first()
    earlier.delete()
    if score is not None:
        Mark.objects.create(item=item, student=student, points=score, reason=reason)
    log.grade(actor, submission, f"{item.name}: {_shown(before)} → {_shown(score)}.", reason)


@transaction.atomic
def ask(submission: Submission, message: str) -> None:
    submission = _locked(submission)
    if submission.requests.filter(answered_at=None).exists():
        raise Refusal("You have already asked; staff will answer here.", status=409)
    ReviewRequest.objects.create(submission=submission, message=message)


@transaction.atomic
def finish(actor: Member, submission: Submission, answer: str) -> None:
    """Take it off the review queue."""
    submission = _locked(submission)
    asked = submission.requests.filter(answered_at=None)
    if asked.exists() and not answer:
        raise Refusal("The student has asked for a review. Write an answer first.")
    if submission.state != Submission.State.GRADED and submission.score_override is None:
        raise Refusal("It has no score yet. Retry or regrade it, or set a score.", status=409)
    asked.update(answer=answer, answered_at=timezone.now())
    submission.reviewed = True
    submission.save(update_fields=["reviewed"])
    log.grade(actor, submission, "Reviewed.", answer)
