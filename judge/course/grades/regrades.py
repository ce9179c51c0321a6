"""Regrading in two stages: nothing changes until the instructor has seen what would."""

from dataclasses import dataclass, replace

from django.db import transaction
from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.urls import reverse
from django.utils import timezone

from judge.core.messages import Message
from judge.course.assignments import versions
from judge.course.courses import log
from judge.course.grades.standings import Standing, class_standings
from judge.course.groups import sharing
from judge.course.models import (
    Assignment,
    Blob,
    Grading,
    LogEntry,
    Member,
    Regrade,
    RuleOverride,
    SpeedOverride,
    Submission,
)
from judge.course.queue import jobs
from judge.course.reviewing.reviews import shown_score
from judge.course.submissions import results, storage
from judge.course.web.refusals import Refusal
from judge.sandbox.protocol import Sandbox

JOB = "regrade"


@dataclass(frozen=True)
class Change:
    student: Member
    before: Standing
    after: Standing

    @property
    def attempts(self) -> list[tuple[int, int, float | None, float | None]]:
        """The id, number, old score and new score of each attempt that differs."""
        pairs = zip(self.before.attempts, self.after.attempts, strict=True)
        return [(a.id, a.number, a.score, b.score) for a, b in pairs if a.score != b.score]


@transaction.atomic
def start(actor: Member, assignment: Assignment, submissions: QuerySet[Submission]) -> None:
    assignment = Assignment.objects.select_for_update(no_key=True).get(pk=assignment.pk)
    if Regrade.objects.filter(assignment=assignment).exists():
        raise Refusal(Message("reviewing.regrade_is_open"), status=409)
    programs = submissions.exclude(state=Submission.State.NO_CODE)
    ids = list(programs.order_by("-number", "id").values_list("id", flat=True))
    if not ids or assignment.version is None:
        raise Refusal(Message("reviewing.nothing_to_regrade"), status=409)
    regrade = Regrade.objects.create(assignment=assignment, version=assignment.version)
    gradings = Grading.objects.bulk_create(
        Grading(submission_id=each, version=assignment.version, regrade=regrade) for each in ids
    )
    link = reverse("regrade", args=[assignment.pk])
    jobs.enqueue_many(
        JOB,
        [jobs.Subject(g.pk, f"regrade of submission {g.submission_id}", link) for g in gradings],
        owner=f"course-{assignment.course_id}",
        scope=str(assignment.course_id),
        background=len(ids) > 1,
    )
    log.assignment(actor, assignment, Message("reviewing.regrade_started", count=len(ids)))


def _graded(regrade: Regrade) -> QuerySet[Grading]:
    return regrade.gradings.exclude(result=None)


def _overridden(submissions: QuerySet[Submission]) -> QuerySet[Submission]:
    return submissions.filter(
        Q(pk__in=RuleOverride.objects.values("submission"))
        | Q(pk__in=SpeedOverride.objects.values("submission"))
    )


def _new_scores(regrade: Regrade) -> dict[int, float | None]:
    """By submission. Only results under an override are parsed."""
    scores = dict(_graded(regrade).values_list("submission", "score"))
    overridden = (
        _graded(regrade)
        .filter(submission__in=_overridden(Submission.objects.all()))
        .select_related("submission", "result")
        .prefetch_related("submission__overrides", "submission__speed_overrides")
    )
    for grading in overridden.iterator(chunk_size=2000):
        assert grading.result is not None
        result = results.with_overrides(storage.result(grading.result), grading.submission)
        scores[grading.submission_id] = result.score
    return scores


def changes(regrade: Regrade) -> list[Change]:
    """The students with an attempt that would score otherwise, changed grades first."""
    scores, found = _new_scores(regrade), []
    for student, before in class_standings(regrade.assignment):
        if any(scores.get(each.id, each.score) != each.score for each in before.attempts):
            attempts = [a._replace(score=scores.get(a.id, a.score)) for a in before.attempts]
            found.append(Change(student, before, replace(before, attempts=attempts)))
    return sorted(found, key=lambda change: change.before.total == change.after.total)


def _locked(regrade: Regrade) -> Regrade:
    found = Regrade.objects.select_for_update(no_key=True).filter(pk=regrade.pk).first()
    if found is None:
        raise Refusal(Message("reviewing.regrade_is_over"), status=409)
    return found


@transaction.atomic
def apply(actor: Member, regrade: Regrade, reason: str) -> None:
    """A submission that the judge failed on keeps the result that it had."""
    regrade = _locked(regrade)
    if regrade.gradings.filter(finished_at=None).exists():
        raise Refusal(Message("reviewing.regrade_is_running"), status=409)
    jobs.cancel(JOB, regrade.gradings.values_list("id", flat=True))
    submissions = Submission.objects.filter(pk__in=_graded(regrade).values("submission"))
    # A first grading that is still under way must not land on top of this one.
    ungraded = submissions.exclude(state=Submission.State.GRADED)
    jobs.cancel(results.JOB, list(ungraded.values_list("id", flat=True)))
    before = list(submissions.select_for_update(no_key=True).values_list("id", "student", "score"))

    # A review was of the old result. It does not answer a question that the new one raises.
    differing = _graded(regrade).filter(
        Q(submission__grading=None)
        | ~Q(verdicts=F("submission__grading__verdicts"))
        | ~Q(review_kinds="")
        & ~Q(
            review_kinds=F("submission__grading__review_kinds"),
            score=F("submission__grading__score"),
        )
    )
    submissions.filter(pk__in=differing.values("submission")).update(reviewed=False)
    new = _graded(regrade).filter(submission=OuterRef("pk"))
    submissions.update(
        **{column: Subquery(new.values(column)) for column in results.OUTCOME},
        grading=Subquery(new.values("pk")),
        version=regrade.version,
        state=Submission.State.GRADED,
        fault="",
    )
    for submission in _overridden(submissions).iterator():
        results.rescore(submission)

    after = dict(submissions.values_list("id", "score"))
    changed = [(key, student, old) for key, student, old in before if old != after[key]]
    partners = sharing.partners_by_attempt(regrade.assignment)
    LogEntry.objects.bulk_create(
        LogEntry(
            course_id=actor.course_id,
            kind=LogEntry.Kind.GRADE,
            actor=actor,
            assignment_id=regrade.assignment_id,
            student_id=student,
            submission_id=key,
            what=Message(
                "reviewing.regraded",
                version=regrade.version.number,
                before=shown_score(old),
                after=shown_score(after[key]),
            ),
            reason=reason,
        )
        for key, sender, old in changed
        for student in (sender, *partners.get(key, ()))
    )
    what = Message("reviewing.regrade_applied", changed=len(changed), count=len(before))
    log.assignment(actor, regrade.assignment, what, reason)
    _graded(regrade).update(regrade=None)
    regrade.delete()


@transaction.atomic
def cancel(actor: Member, regrade: Regrade) -> None:
    regrade = _locked(regrade)
    jobs.cancel(JOB, regrade.gradings.values_list("id", flat=True))
    blobs = list(_graded(regrade).values_list("result", flat=True))
    log.assignment(actor, regrade.assignment, Message("reviewing.regrade_cancelled"))
    regrade.delete()
    Blob.objects.filter(pk__in=blobs).only("pk").delete()


def budget_seconds(grading_id: int) -> float:
    return versions.grading_seconds(Grading.objects.get(pk=grading_id).version)


def run(grading_id: int, sandbox: Sandbox) -> str:
    grading = Grading.objects.get(pk=grading_id)
    return results.grade_against(grading.submission, grading.version, sandbox)


def store(grading_id: int, result_json: str) -> None:
    results.fill(Grading.objects.get(pk=grading_id), result_json)


def give_up(grading_id: int, cause: str) -> None:
    Grading.objects.filter(pk=grading_id).update(fault=cause, finished_at=timezone.now())


def reopen(grading_id: int) -> None:
    Grading.objects.filter(pk=grading_id).update(fault="", finished_at=None)
