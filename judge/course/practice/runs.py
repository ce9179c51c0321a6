"""Starting a practice run, and grading it through the queue."""

import zlib
from dataclasses import replace

from django.db import transaction

from judge.core.messages import NO_MESSAGE, Message
from judge.course.accounts.tokens import digest
from judge.course.assignments import versions
from judge.course.models import Assignment, Member, PracticeRun
from judge.course.practice.expiry import JOB
from judge.course.queue import jobs
from judge.course.submissions import storage, uploads
from judge.course.web import throttle
from judge.course.web.refusals import Refusal
from judge.files.archives import write_zip
from judge.grading.result import Result
from judge.intake.submission import Submission as Program
from judge.sandbox.protocol import Sandbox

MOST_WAITING = 3
"""For one person in one course. It bounds the queue, however slow the workers are."""

State = PracticeRun.State


def why_no_practice(assignment: Assignment) -> Message:
    """Empty where code can be tried. That goes on after the assignment has closed."""
    if assignment.course.archived:
        return Message("lifecycle.archived")
    if not assignment.allows_practice:
        return Message("practice.turned_off")
    if assignment.version is None:
        return Message("upload.not_checked")
    if not any(task.has_public_part for task in versions.problem_of(assignment.version).tasks):
        return Message("practice.nothing_public")
    return NO_MESSAGE


def start(assignment: Assignment, member: Member, upload: uploads.Upload) -> PracticeRun:
    """Commit and queue the run, or raise a Refusal that says why not. Only its code is kept."""
    if why := why_no_practice(assignment):
        raise Refusal(why, status=403)
    assert assignment.version is not None
    if upload.attachments:
        raise Refusal(Message("practice.no_attachments"))
    # A limit of its own, so that practice never keeps anyone from handing in.
    throttle.PRACTICE.take(member.user_id)
    program = uploads.program_in(upload.files, assignment.version)
    checksum = uploads.checksum(program.files)
    key = upload.request_key and digest(upload.request_key)
    with transaction.atomic():
        Member.objects.select_for_update(no_key=True).get(pk=member.pk)
        own = member.practice_runs.all()
        same = own.filter(assignment=assignment, request_key=key, checksum=checksum)
        if key and (repeated := same.first()):
            return repeated
        if own.filter(state=State.QUEUED).count() >= MOST_WAITING:
            message = Message("practice.too_many_waiting", limit=MOST_WAITING)
            raise Refusal(message, status=429, headers={"Retry-After": "10"})
        practice = PracticeRun.objects.create(
            assignment=assignment,
            student=member,
            version=assignment.version,
            checksum=checksum,
            request_key=key,
            language=program.language,
            archive=write_zip(program.files),
            intake_notes=storage.intake_notes(program),
        )
        jobs.enqueue(
            JOB,
            practice.pk,
            owner=f"user-{member.user_id}",
            scope=str(assignment.course_id),
            label=f"practice run {practice.pk}",
            background=True,
        )
    return practice


def program_of(practice: PracticeRun) -> Program:
    files = storage.unzipped(bytes(practice.archive))
    return storage.program(practice.language, files, practice.intake_notes)


def result_of(practice: PracticeRun) -> Result | None:
    return Result.from_json(zlib.decompress(practice.result)) if practice.result else None


def progress(practice: PracticeRun) -> jobs.Progress | None:
    return jobs.progress(JOB, practice.pk) if practice.state == State.QUEUED else None


# A run can be deleted at any time, with its assignment or its student. Its job then does nothing.


def budget_seconds(run_id: int) -> float:
    practice = PracticeRun.objects.filter(pk=run_id).only("version").first()
    return versions.grading_seconds(practice.version) if practice else 0


def run(run_id: int, sandbox: Sandbox) -> str:
    from judge.grading.practice import grade_practice  # Only workers need it.

    practice = PracticeRun.objects.filter(pk=run_id).first()
    if practice is None:
        return ""
    problem = versions.problem_of(practice.version)
    problem = replace(problem, packages=tuple(practice.version.packages) or problem.packages)
    return grade_practice(problem, program_of(practice), sandbox).to_json()


def store(run_id: int, result_json: str) -> None:
    result = zlib.compress(result_json.encode())
    PracticeRun.objects.filter(pk=run_id).update(state=State.GRADED, result=result)


def give_up(run_id: int, cause: str) -> None:
    PracticeRun.objects.filter(pk=run_id).update(state=State.FAULT)


def reopen(run_id: int) -> None:
    PracticeRun.objects.filter(pk=run_id).update(state=State.QUEUED)
