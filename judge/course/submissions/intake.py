"""Taking in a submission. Pages and the API both come here."""

import hashlib
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from judge.core.errors import SubmissionError
from judge.course.accounts.tokens import digest
from judge.course.assignments import versions
from judge.course.courses import log
from judge.course.grades.standings import Standing, standing
from judge.course.limits import ATTACHMENT_MB, MB
from judge.course.models import Assignment, Attachment, Blob, Member, ProblemVersion, Submission
from judge.course.queue import jobs
from judge.course.submissions import results, storage
from judge.course.web import throttle
from judge.course.web.refusals import Refusal
from judge.course.web.times import when
from judge.intake.submission import submission_from_files
from judge.reports.text import count, listing, shorten, visible
from judge.sandbox.protocol import Program

_FILES_AN_ITEM = 50

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Upload:
    files: Mapping[str, bytes] = field(repr=False)
    attachments: Mapping[str, File] = field(default_factory=dict)
    """By the name of the hand-marked item."""
    request_key: str = ""


@contextmanager
def logged(member: Member, assignment: Assignment) -> Iterator[None]:
    """Around the handling of an upload, so that every refusal of it is on record."""
    try:
        yield
    except Refusal as refusal:
        log.refusal(member, assignment, str(refusal))
        raise


def receive(assignment: Assignment, member: Member, upload: Upload) -> Submission:
    """Commit and queue the upload, or raise a Refusal that says why not."""
    received_at = timezone.now()
    throttle.UPLOADS.take(member.user_id)
    if assignment.version is None:
        raise Refusal("The problem has not passed its check yet.", status=409)
    program = _program(assignment.version, upload.files)
    checksum = _checksum(program.files)
    key = upload.request_key and digest(upload.request_key)
    with transaction.atomic():
        # One at a time for each student, or two at once could both take the last attempt.
        Member.objects.select_for_update(no_key=True).get(pk=member.pk)
        own = assignment.submissions.filter(student=member)
        if key and (repeated := own.filter(request_key=key, checksum=checksum).first()):
            return repeated
        so_far = standing(assignment, member)
        if why := obstacle(member, so_far, received_at):
            raise Refusal(why, status=403)
        submission = Submission.objects.create(
            assignment=assignment,
            student=member,
            number=len(so_far.attempts) + 1,
            received_at=received_at,
            checksum=checksum,
            request_key=key,
            language=program.language,
            archive=storage.keep_files(program.files),
            version=assignment.version,
        )
        _keep_attachments(submission, upload.attachments, received_at)
        jobs.enqueue(
            results.JOB,
            submission.pk,
            owner=f"user-{member.user_id}",
            scope=str(assignment.course_id),
            label=f"submission {submission.pk}",
            link=reverse("submission", args=[submission.pk]),
        )
    logger.info("submission %d: received for assignment %d", submission.pk, assignment.pk)
    return submission


def attach(submission: Submission, attachments: Mapping[str, File]) -> None:
    """Add files to an attempt afterwards, which uses no further attempt."""
    received_at, member = timezone.now(), submission.student
    throttle.UPLOADS.take(member.user_id)
    if not attachments:
        raise Refusal("Choose a file to attach.")
    if why := closed(member, standing(submission.assignment, member), received_at):
        raise Refusal(why, status=403)
    with transaction.atomic():
        _keep_attachments(submission, attachments, received_at)


def closed(member: Member, so_far: Standing, now: datetime) -> str:
    if now > so_far.terms.closes_at and not member.is_staff:
        return f"Submissions closed on {when(so_far.terms.closes_at, member.course.zone)}."
    return ""


def obstacle(member: Member, so_far: Standing, now: datetime) -> str:
    """Why this member cannot submit now; empty if they can. Staff may always try things out."""
    if why := closed(member, so_far, now):
        return why
    if so_far.attempts_left == 0 and not member.is_staff:
        limit = count(so_far.terms.attempt_limit or 0, "attempt")
        return f"You have no attempt left: the limit is {limit}."
    return ""


def _program(version: ProblemVersion, files: Mapping[str, bytes]) -> Program:
    if not files:
        raise Refusal("There is no code: choose a file, or paste your program.")
    try:
        program = submission_from_files(files)
    except SubmissionError as error:
        raise Refusal(str(error)) from None
    languages = versions.problem_of(version).languages
    if program.language not in languages:
        raise Refusal(f"This is {program.language}; the assignment takes {listing(languages)}.")
    return program


def _checksum(files: Mapping[str, bytes]) -> str:
    """What `sha256sum FILE` prints, or for several files `sha256sum FILES | sha256sum`."""
    sums = {name: hashlib.sha256(data).hexdigest() for name, data in sorted(files.items())}
    if len(sums) == 1:
        return next(iter(sums.values()))
    lines = "".join(f"{each}  {name}\n" for name, each in sums.items())
    return hashlib.sha256(lines.encode()).hexdigest()


def _keep_attachments(submission: Submission, files: Mapping[str, File], now: datetime) -> None:
    if not files:
        return
    items = {item.name: item for item in submission.assignment.items.filter(takes_file=True)}
    for item_name, file in files.items():
        name = shorten(visible(file.name), 200)
        if item_name not in items:
            takes = f"It takes: {listing(list(items))}." if items else "It takes none."
            raise Refusal(f"The assignment takes no attachment called '{item_name}'. {takes}")
        if not file.data:
            raise Refusal(f"{name} is empty.")
        if len(file.data) > ATTACHMENT_MB * MB:
            raise Refusal(f"{name} is larger than {ATTACHMENT_MB} MB.", status=413)
        item = items[item_name]
        earlier = item.attachments.filter(submission__student=submission.student_id)
        if earlier.count() >= _FILES_AN_ITEM:
            raise Refusal(f"You have attached {_FILES_AN_ITEM} files as {item_name}, the limit.")
        latest = earlier.order_by("id").last()
        if latest is None or latest.content.read() != file.data:
            item.marks.filter(student=submission.student_id).update(outdated=True)
        Attachment.objects.create(
            submission=submission,
            item=item,
            name=name,
            size_bytes=len(file.data),
            content=Blob.keep(file.data),
            received_at=now,
        )
