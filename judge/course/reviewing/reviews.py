"""Changing a grade by hand. Every change is logged with who made it and why."""

from django.db import transaction
from django.utils import timezone

from judge.core.messages import Message, sentences
from judge.core.terms import Rule, RuleVerdict
from judge.course.courses import log
from judge.course.grades.overrides import has_time
from judge.course.marking import marks
from judge.course.marking.marks import shown_score as shown_score
from judge.course.models import LogEntry, MarkedItem, Member, ReviewRequest, Submission
from judge.course.submissions import results
from judge.course.web.refusals import Refusal
from judge.grading.review import ReviewKind, review_reasons

_SPEED_DECISIONS = {
    True: "reviewing.speed_counts",
    False: "reviewing.speed_does_not_count",
    None: "reviewing.as_judged",
}


def _locked(submission: Submission) -> Submission:
    return Submission.objects.select_for_update(no_key=True).get(pk=submission.pk)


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
        raise Refusal(Message("reviewing.no_such_verdict", rule=rule.label, task=task), status=409)
    submission.overrides.filter(task=task, rule=rule).delete()
    if verdict:
        submission.overrides.create(task=task, rule=rule, verdict=verdict, reason=reason)
    before = submission.score
    results.rescore(submission)
    what = Message(
        "reviewing.rule_changed",
        rule=rule.label,
        task=task,
        old=findings[task][rule].verdict,
        new=verdict or Message("reviewing.as_judged"),
        before=shown_score(before),
        after=shown_score(submission.score),
    )
    log.grade(actor, submission, what, reason)


@transaction.atomic
def override_speed(
    actor: Member, submission: Submission, task: str, counts: bool | None, reason: str
) -> None:
    """Decide whether a task's measured time counts. With None, the judge decides again."""
    submission = _locked(submission)
    result = results.full_result(submission)
    if not result or not any(each.name == task and has_time(each) for each in result.tasks):
        raise Refusal(Message("reviewing.no_such_time", task=task), status=409)
    earlier = submission.speed_overrides.filter(task=task)
    counted, before = earlier.values_list("counts", flat=True).first(), submission.score
    earlier.delete()
    if counts is not None:
        submission.speed_overrides.create(task=task, counts=counts, reason=reason)
    results.rescore(submission)
    what = Message(
        "reviewing.speed_changed",
        task=task,
        old=Message(_SPEED_DECISIONS[counted]),
        new=Message(_SPEED_DECISIONS[counts]),
        before=shown_score(before),
        after=shown_score(submission.score),
    )
    log.grade(actor, submission, what, reason)


@transaction.atomic
def grade_again(actor: Member, submission: Submission) -> None:
    """For a grading that the clock ended. Its result stands until the new one replaces it."""
    submission = _locked(submission)
    interrupted = ReviewKind.INTERRUPTED in submission.review_kinds.split()
    if not interrupted or submission.state != Submission.State.GRADED:
        raise Refusal(Message("reviewing.not_interrupted"), status=409)
    results.reopen(submission.pk)
    results.enqueue(submission)
    what = Message("reviewing.sent_again", score=shown_score(submission.score))
    log.grade(actor, submission, what, "")


@transaction.atomic
def override_score(actor: Member, submission: Submission, score: float | None, reason: str) -> None:
    submission = _locked(submission)
    before, after = shown_score(submission.score_override), shown_score(score)
    what = Message("reviewing.score_set", before=before, after=after)
    submission.score_override, submission.override_reason = score, reason
    submission.save(update_fields=["score_override", "override_reason"])
    log.grade(actor, submission, what, reason)


def mark(
    actor: Member,
    submission: Submission,
    item: MarkedItem,
    score: float | None,
    reason: str,
    seen: str | None = None,
) -> None:
    draft = None if score is None else marks.Draft(reason, typed_points=score)
    marks.save(actor, item, submission.student, draft, seen=seen, submission=submission)


def require_seen(actor: Member, submission: Submission, last_seen: int) -> None:
    """Refuse a decision if a colleague has changed this attempt since that entry of the log.

    Call it in the decision's transaction.
    """
    _locked(submission)
    later = LogEntry.objects.filter(submission=submission, id__gt=last_seen, actor__isnull=False)
    entry = later.exclude(actor=actor).order_by("id").last()
    if entry and entry.actor:
        message = Message("reviewing.changed_meanwhile", name=entry.actor.name, what=entry.message)
        raise Refusal(message, status=409)


@transaction.atomic
def ask(submission: Submission, message: str, asker: Member | None = None) -> None:
    submission = _locked(submission)
    if submission.requests.filter(answered_at=None).exists():
        raise Refusal(Message("reviewing.already_asked"), status=409)
    ReviewRequest.objects.create(submission=submission, message=message, asker=asker)


@transaction.atomic
def finish(actor: Member, submission: Submission, answer: str) -> bool:
    """Take it off the review queue. Whatever was still open stays as the judge scored it.

    True if this answered a request.
    """
    submission = _locked(submission)
    asked = submission.requests.filter(answered_at=None)
    if asked.exists() and not answer:
        raise Refusal(Message("reviewing.answer_first"))
    is_final = submission.state in (Submission.State.GRADED, Submission.State.NO_CODE)
    if not is_final and submission.score_override is None:
        raise Refusal(Message("reviewing.no_score_yet"), status=409)
    answered = asked.update(answer=answer, answered_at=timezone.now())
    what = Message("reviewing.reviewed")
    is_open = not submission.reviewed and submission.score_override is None
    if is_open and submission.review_kinds and (result := results.full_result(submission)):
        reasons = sentences(*(each.message for each in review_reasons(result)[:20]))
        score = shown_score(submission.score)
        what = Message("reviewing.reviewed_and_kept", score=score, reasons=reasons)
    submission.reviewed = True
    submission.save(update_fields=["reviewed"])
    log.grade(actor, submission, what, answer)
    return bool(answered)
