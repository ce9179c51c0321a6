"""Deleting a student's data, or a course, for good."""

import json
from collections.abc import Iterator, Sequence

from django.db import connection, transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from judge.core.messages import Message
from judge.course.courses import log
from judge.course.grades import regrades
from judge.course.groups import regrouping
from judge.course.models import (
    Assignment,
    Attachment,
    Blob,
    Comment,
    Course,
    Grading,
    Letter,
    LinkedCourse,
    LogEntry,
    Mark,
    Member,
    ProblemVersion,
    ReviewRequest,
    Role,
    Submission,
    SubmittedFile,
    User,
)
from judge.course.practice import expiry
from judge.course.queue import jobs
from judge.course.queue.models import Job
from judge.course.submissions import results
from judge.course.web.refusals import Refusal

_AT_ONCE = 200
"""So that SQLite's one write lock is never held for long, and other courses can hand in."""
_BLOB_COLUMNS = (
    (Submission, "archive"),
    (Grading, "result"),
    (SubmittedFile, "content"),
    (Attachment, "content"),
    (ProblemVersion, "archive"),
)


def lone_accounts(members: QuerySet[Member]) -> QuerySet[User]:
    """The accounts that serve nothing but these students' place in their course."""
    elsewhere = Member.objects.filter(user=OuterRef("pk")).exclude(pk__in=members)
    students = members.filter(role=Role.STUDENT).values("user")
    found = User.objects.filter(pk__in=students, is_admin=False, creates_courses=False)
    return found.exclude(Exists(elsewhere))


def require_only_a_student(person: Member) -> None:
    """What staff wrote is part of other students' records."""
    for_others = Comment.objects.filter(author=person).exclude(submission__student=person)
    if person.is_staff or for_others.exists() or Mark.objects.filter(marker=person).exists():
        raise Refusal(Message("lifecycle.was_staff"), status=409)


def delete_student(actor: Member, student: Member) -> None:
    with transaction.atomic():
        # Jobs first, which is the order in which a worker locks the two.
        jobs.cancel(expiry.JOB, student.practice_runs.values_list("id", flat=True))
        own = student.submissions.filter(shares=None)
        jobs.cancel(results.JOB, own.values_list("id", flat=True))
        # Their words, also on an attempt that a partner keeps.
        asked = Q(asker=student) | Q(asker=None, submission__student=student)
        ReviewRequest.objects.filter(asked).delete()
        for assignment in student.course.assignments.filter(group_size__gt=1).order_by("id"):
            _leave_to_partners(actor, regrouping.lock(assignment), student)
        _delete_submissions(list(student.submissions.values_list("id", flat=True)))
        _delete_from_log(student)
        account = list(lone_accounts(Member.objects.filter(pk=student.pk)))
        student.delete()
        _delete_accounts([each.pk for each in account])
        log.people(actor, Message("lifecycle.student_deleted"))
    _empty_journal()


def _leave_to_partners(actor: Member, assignment: Assignment, student: Member) -> None:
    """Partners keep the group's extension, and each attempt that they share."""
    if assignment.group_members.filter(student=student).exists():
        regrouping.apply(actor, regrouping.plan(assignment, [regrouping.Lineup([student])]))
    for submission in assignment.submissions.filter(student=student).order_by("id"):
        if share := submission.shares.order_by("id").first():
            own = assignment.submissions.filter(student=share.student_id)
            if own.filter(number=submission.number).exists():
                submission.number = own.aggregate(last=Max("number"))["last"] + 1
            submission.student_id = share.student_id
            submission.save(update_fields=["student", "number"])
            share.delete()


def _delete_from_log(student: Member) -> None:
    entries = LogEntry.objects.filter(course=student.course_id)
    entries.filter(student=student).delete()
    entries.filter(actor=student).update(actor=None)
    about_groups = entries.filter(kind=LogEntry.Kind.GROUP).values_list("id", "coded")
    name = json.dumps(student.name)
    entries.filter(
        pk__in=[key for key, coded in about_groups if name in json.dumps(coded)]
    ).delete()


def delete_course(actor: Member) -> None:
    """In steps. If they are interrupted, only the actor still sees the course, and can go on."""
    course = actor.course
    with transaction.atomic():
        Job.objects.filter(scope=str(course.pk)).delete()
        LinkedCourse.objects.filter(course=course).delete()
        Course.objects.filter(pk=course.pk).update(archived=True, join_code=None)
        course.members.exclude(pk=actor.pk).update(active=False)
        course.log.all().delete()
    work = Submission.objects.filter(assignment__course=course)
    for ids in _batches(list(work.values_list("id", flat=True))):
        _delete_submissions(ids)
    with transaction.atomic():
        problems = ProblemVersion.objects.filter(assignment__course=course)
        blobs = list(problems.values_list("archive", flat=True))
        accounts = list(lone_accounts(course.members.all()).values_list("id", flat=True))
        Mark.objects.filter(student__course=course).delete()
        course.delete()
        _delete_unused(blobs)
        _delete_accounts(accounts)
    _empty_journal()


@transaction.atomic
def _delete_submissions(ids: Sequence[int]) -> None:
    gradings = Grading.objects.filter(submission__in=ids)
    jobs.cancel(results.JOB, ids)
    jobs.cancel(regrades.JOB, gradings.values_list("id", flat=True))
    submissions = Submission.objects.filter(pk__in=ids)
    blobs = [
        *submissions.values_list("archive", flat=True),
        *gradings.exclude(result=None).values_list("result", flat=True),
        *SubmittedFile.objects.filter(submission__in=ids).values_list("content", flat=True),
        *Attachment.objects.filter(submission__in=ids).values_list("content", flat=True),
    ]
    # A former partner's entries outlast the attempt.
    LogEntry.objects.filter(submission__in=ids).update(submission=None)
    submissions.only("pk").delete()
    _delete_unused(blobs)


def _delete_unused(blob_ids: Sequence[int]) -> None:
    """Equal files of one student are one blob, which another attempt may still need."""
    for ids in _batches(blob_ids):
        unused = Blob.objects.filter(pk__in=ids)
        for model, column in _BLOB_COLUMNS:
            unused = unused.exclude(Exists(model.objects.filter(**{column: OuterRef("pk")})))
        unused.only("pk").delete()


def _delete_accounts(user_ids: Sequence[int]) -> None:
    for ids in _batches(user_ids):
        users = User.objects.filter(pk__in=ids)
        Letter.objects.filter(typed__in=users.values("username")).delete()
        users.delete()


def _batches(ids: Sequence[int]) -> Iterator[Sequence[int]]:
    return (ids[start : start + _AT_ONCE] for start in range(0, len(ids), _AT_ONCE))


def _empty_journal() -> None:
    """SQLite's journal would keep the old pages for a while."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
