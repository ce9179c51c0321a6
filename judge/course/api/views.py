"""The JSON API, as docs/api.md describes it."""

import base64
import json
from collections import Counter
from typing import Any

from django.http import JsonResponse
from django.urls import reverse
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from judge.core.messages import Message
from judge.course.api.terminal_report import terminal_report
from judge.course.assignments.versions import problem_of
from judge.course.grades.gradebook import out_of
from judge.course.grades.standings import Attempt, Standing, Standings, hidden_released, standing
from judge.course.groups import sharing
from judge.course.marking import documents
from judge.course.models import Assignment, Attachment, ProblemVersion, Submission, SubmittedFile
from judge.course.practice.runs import why_no_practice
from judge.course.queue import jobs
from judge.course.submissions import intake, results, uploads
from judge.course.web.access import CheckedRequest
from judge.course.web.languages import speaking
from judge.course.web.pages import absolute
from judge.course.web.refusals import Refusal
from judge.grading.result import Result


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Bytes(_Strict):
    base64: str

    def read(self, name: str) -> bytes:
        try:
            return base64.b64decode("".join(self.base64.split()), validate=True)
        except ValueError:
            raise Refusal(Message("upload.bad_base64", name=uploads.shown_name(name))) from None


class _Attachment(_Bytes):
    name: str = Field(min_length=1, max_length=255)


class Body(_Strict):
    files: dict[str, str | _Bytes] = Field(default={}, max_length=1000)
    attachments: dict[str, _Attachment] = Field(default={}, max_length=20)

    @classmethod
    def of(cls, request: CheckedRequest) -> "Body":
        try:
            return cls.model_validate_json(request.body)
        except ValidationError as error:
            first = error.errors()[0]
            place = uploads.shown_name(".".join(map(str, first["loc"][:2])) or "the body")
            example = '{"files": {"solver.py": "..."}}'
            message = Message("upload.bad_json", place=place, why=first["msg"], example=example)
            raise Refusal(message) from None

    def upload(self, request_key: str) -> uploads.Upload:
        files = {
            name: data.encode() if isinstance(data, str) else data.read(name)
            for name, data in self.files.items()
        }
        attachments = {
            item: uploads.File(file.name, file.read(file.name))
            for item, file in self.attachments.items()
        }
        return uploads.Upload(files, attachments, request_key)


def assignments(request: CheckedRequest) -> JsonResponse:
    found = []
    for member in request.user.places().select_related("course"):
        offered = member.course.assignments.select_related("version").prefetch_related("items")
        visible = [a for a in offered.order_by("due_at", "id") if member.is_staff or a.is_visible]
        standings = Standings(visible, [member])
        found += [_assignment(request, each, standings.of(each, member)) for each in visible]
    return JsonResponse({"assignments": found})


def _assignment(request: CheckedRequest, assignment: Assignment, own: Standing) -> dict[str, Any]:
    return {
        "id": assignment.pk,
        "url": absolute(request, reverse("assignment", args=[assignment.pk])),
        "course": assignment.course.name,
        "title": assignment.title,
        "due_at": own.terms.due_at,
        "closes_at": own.terms.closes_at,
        "attempts_left": own.attempts_left,
        "attachments": [item.name for item in assignment.items.all() if item.takes_file],
        "practice": not why_no_practice(assignment),
        "max_group_size": assignment.group_size,
        "group": [place.student.user.username for place in own.group],
        "adjustment": own.adjustment,
        "grade": own.released.total,
        "max_grade": out_of(assignment),
    }


def submissions(request: CheckedRequest, assignment: Assignment) -> JsonResponse:
    if request.method == "POST":
        with intake.logging_refusals(request.member, assignment):
            receipt = _hand_in(request, assignment)
        answer = _detail(request, receipt.submission, receipt.facts) | {
            "used_attempt": receipt.used_attempt
        }
        return JsonResponse(answer, status=201 if receipt.used_attempt else 200)
    own = standing(assignment, request.member)
    return JsonResponse({"submissions": [_receipt(request, own, each) for each in own.attempts]})


def submission(request: CheckedRequest, submission: Submission) -> JsonResponse:
    return JsonResponse(_detail(request, submission))


def _hand_in(request: CheckedRequest, assignment: Assignment) -> intake.Receipt:
    body = Body.of(request)
    names, repeated = _names_in(request.body)
    with intake.admitting(request.member, names):
        if repeated:
            raise Refusal(Message("upload.repeated_key", key=uploads.shown_name(repeated[0])))
        upload = body.upload(request.headers.get("Idempotency-Key", ""))
        return intake.hand_in(assignment, request.member, upload)


def _names_in(body: bytes) -> tuple[list[str], list[str]]:
    """The name of every file in the JSON, and the keys that an object has twice.

    Of two files under one key, a JSON parser keeps the last without a word.
    """
    names: list[str] = []
    repeated: list[str] = []

    def visit(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        repeated.extend(key for key, times in Counter(key for key, _ in pairs).items() if times > 1)
        if any(key == "base64" for key, _ in pairs):
            names.extend(str(value) for key, value in pairs if key == "name")
        return dict(pairs)

    files = json.loads(body, object_pairs_hook=visit).get("files", {})
    return list(dict.fromkeys([*files, *names])), repeated


def _receipt(request: CheckedRequest, own: Standing, attempt: Attempt) -> dict[str, Any]:
    return {
        "id": attempt.id,
        "url": absolute(request, reverse("submission", args=[attempt.id])),
        "number": attempt.number,
        "received_at": attempt.received_at,
        "state": attempt.state,
        "days_late": attempt.days_late,
        "penalty_percent": attempt.penalty_percent,
        "points": attempt.points,
        "counts": attempt is own.counted,
        "spared": own.is_spared(attempt),
    }


def _detail(
    request: CheckedRequest, submission: Submission, facts: intake.Facts | None = None
) -> dict[str, Any]:
    # First the row and then the standing, so that a state of `graded` always has its points.
    result = results.result_for(request.member, submission)
    facts = facts or intake.Facts(
        standing(submission.assignment, sharing.student_for(request.member, submission)),
        list(submission.files.all()),
    )
    own = facts.standing
    progress = None if result else jobs.progress(results.JOB, submission.pk)
    return _receipt(request, own, own.attempt(submission.pk)) | {
        "state": submission.state,
        "checksum": submission.checksum,
        "handed_in_by": submission.student.name,
        "attempts_left": own.attempts_left,
        "place": progress and progress.place,
        "hidden_released": request.member.is_staff or hidden_released(submission.assignment),
        "files": [_file(request, each) for each in facts.files],
        "attachments": _latest_attachments(own) if facts.has_attachments else {},
        "result": result and json.loads(result.to_json()),
        "report": result and report_text(request, submission.version, result),
    }


def report_text(request: CheckedRequest, version: ProblemVersion, result: Result) -> str:
    chosen = request.user.locale or "Accept-Language" in request.headers
    with speaking("" if chosen else problem_of(version).locale):
        return terminal_report(result)


def _file(request: CheckedRequest, file: SubmittedFile) -> dict[str, Any]:
    return {
        "name": file.name,
        "size_bytes": file.size_bytes,
        "sha256": file.sha256,
        "received_at": file.received_at,
        "url": absolute(request, reverse("api-file", args=[file.pk])),
    }


def _latest_attachments(own: Standing) -> dict[str, Any]:
    """An attachment belongs to the student, whichever attempt it came with."""
    found = Attachment.objects.filter(submission__in=[each.id for each in own.attempts])
    return {
        each.item.name: {
            "name": each.name,
            "size_bytes": each.size_bytes,
            "received_at": each.received_at,
            **({"warning": fault} if (fault := documents.fault(each)) else {}),
        }
        for each in {x.item_id: x for x in found.select_related("item").order_by("id")}.values()
    }
