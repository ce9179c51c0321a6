"""Taking in a submission. Pages and the API both come here.

An upload is stored whole or refused whole, and a refusal uses no attempt.
"""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime

from django.db import transaction

from judge.core.messages import NO_MESSAGE, Message
from judge.course.accounts.tokens import digest
from judge.course.courses import log
from judge.course.grades.standings import Attempt, Standing, standing
from judge.course.groups import sharing
from judge.course.models import Assignment, Member, Submission, SubmittedFile
from judge.course.submissions import earlier_work, keeping, results, storage, uploads
from judge.course.submissions.uploads import File, Upload
from judge.course.web import throttle
from judge.course.web.refusals import Refusal
from judge.course.web.times import when

__all__ = ["File", "Upload"]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Facts:
    """What the answer says of a submission. The intake has them at hand, and need not ask again."""

    standing: Standing
    files: Sequence[SubmittedFile]
    has_attachments: bool = True


@dataclass(frozen=True)
class Receipt:
    submission: Submission
    used_attempt: bool
    """False if the upload held no code, and was attached to this earlier attempt."""
    facts: Facts | None = None
    """For a new attempt."""


@contextmanager
def logging_refusals(member: Member, assignment: Assignment) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        log.refusal(member, assignment, refusal.message)
        raise


@contextmanager
def admitting(member: Member, file_names: Iterable[str]) -> Iterator[None]:
    """Around the handling of a request: limits their rate, and names the files in any refusal."""
    with uploads.naming_files(file_names):
        throttle.UPLOADS.take(member.user_id)
        yield


def hand_in(assignment: Assignment, member: Member, upload: Upload) -> Receipt:
    """Code makes a new attempt. Documents alone go to the last one, if the assignment wants any."""
    if not upload.has_only_documents or not (
        upload.attachments or assignment.items.filter(takes_file=True).exists()
    ):
        return _receive(assignment, member, upload)
    last = sharing.attempts_of(assignment, member).order_by("id").last()
    if last is None:
        return Receipt(_receive_without_code(assignment, member, upload), used_attempt=False)
    attach(last, upload)
    return Receipt(last, used_attempt=False)


@transaction.atomic
def _receive_without_code(assignment: Assignment, member: Member, upload: Upload) -> Submission:
    """Documents that come before any code get a submission of their own, which is not graded."""
    if assignment.version is None:
        raise Refusal(Message("upload.not_checked"), status=409)
    sharing.lock(assignment, member)
    submission = sharing.attempts_of(assignment, member).order_by("id").last()
    if submission is None:
        submission = Submission.objects.create(
            assignment=assignment,
            student=member,
            number=1,
            received_at=upload.received_at,
            version=assignment.version,
            archive=storage.keep_files({}),
            state=Submission.State.NO_CODE,
            refunded=True,
        )
        sharing.share(submission, sharing.with_partners(assignment, member)[1:])
    attach(submission, upload)
    return submission


def receive(assignment: Assignment, member: Member, upload: Upload) -> Submission:
    """Commit and queue the upload as a new attempt, or raise a Refusal that says why not."""
    return _receive(assignment, member, upload).submission


def _receive(assignment: Assignment, member: Member, upload: Upload) -> Receipt:
    if assignment.version is None:
        raise Refusal(Message("upload.not_checked"), status=409)
    program = uploads.program_in(upload.files, assignment.version)
    attachments = keeping.attachments_in(upload, assignment)
    submission = Submission(
        assignment=assignment,
        student=member,
        received_at=upload.received_at,
        checksum=uploads.checksum(program.files),
        request_key=upload.request_key and digest(upload.request_key),
        version=assignment.version,
        language=program.language,
        archive=storage.program_blob(program),
        intake_notes=storage.intake_notes(program),
    )
    with transaction.atomic():
        earlier = earlier_work.locked(assignment, member)
        so_far = earlier.standing
        if repeated_id := earlier.requests.get((submission.request_key, submission.checksum)):
            repeated = Submission.objects.get(pk=repeated_id)
            # The same code again is the same attempt, but it may bring other files with it.
            if not keeping.is_kept(repeated, upload.all_files):
                _refuse_if(why_closed(member, so_far, upload.received_at))
                _refuse_if_split(repeated)
                keeping.keep(repeated, upload.all_files, attachments, upload.received_at)
            return Receipt(repeated, used_attempt=True)
        _refuse_if(why_no_attempt(member, so_far, upload.received_at))
        submission.number = so_far.next_number
        files = keeping.keep_new(submission, upload.all_files, attachments, earlier.files)
        sharing.share(submission, earlier.partners)
        results.enqueue(submission)
    logger.info("submission %d: received for assignment %d", submission.pk, assignment.pk)
    now = replace(so_far, attempts=[*so_far.attempts, Attempt.of(so_far.terms, submission)])
    facts = Facts(now, files, earlier.has_attachments or bool(attachments))
    return Receipt(submission, used_attempt=True, facts=facts)


def attach(submission: Submission, upload: Upload) -> None:
    """Add files to an attempt afterwards. They are not graded, and use no further attempt."""
    received_at, member, assignment = upload.received_at, submission.student, submission.assignment
    if not upload.all_files:
        raise Refusal(Message("upload.nothing_to_attach"))
    _refuse_if(why_closed(member, standing(assignment, member), received_at))
    if empty := [file.name for file in upload.all_files if not file.data]:
        raise Refusal(Message("upload.empty_file", name=uploads.shown_name(empty[0])))
    attachments = keeping.attachments_in(upload, assignment)
    with transaction.atomic():
        sharing.lock(assignment, member)
        _refuse_if_split(submission)
        keeping.keep(submission, upload.all_files, attachments, received_at)


def why_closed(member: Member, so_far: Standing, now: datetime) -> Message:
    """Empty while this member may still send files. No deadline holds for staff."""
    if member.course.archived:
        return Message("lifecycle.archived")
    if now > so_far.terms.closes_at and not member.is_staff:
        return Message("upload.closed", time=when(so_far.terms.closes_at, member.course.zone))
    return NO_MESSAGE


def why_no_attempt(member: Member, so_far: Standing, now: datetime) -> Message:
    """Empty while this member may make another attempt. No limit holds for staff."""
    if why := why_closed(member, so_far, now):
        return why
    if so_far.attempts_left == 0 and not member.is_staff:
        return Message("upload.no_attempt_left", count=so_far.terms.attempt_limit or 0)
    return NO_MESSAGE


def _refuse_if(why: Message) -> None:
    if why:
        raise Refusal(why, status=403)


def _refuse_if_split(submission: Submission) -> None:
    if sharing.is_split(submission):
        raise Refusal(Message("groups.attempt_is_split"), status=409)
