"""The JSON API, as docs/api.md describes it."""

import base64
import json
from typing import Any

from django.http import JsonResponse
from django.urls import reverse
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from judge.course.grades.gradebook import out_of
from judge.course.grades.standings import Attempt, Standing, Standings, hidden_released, standing
from judge.course.models import Assignment, Submission
from judge.course.queue import jobs
from judge.course.submissions import intake, results
from judge.course.web.access import Visit
from judge.course.web.pages import absolute
from judge.course.web.refusals import Refusal


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Bytes(_Strict):
    base64: str

    def read(self) -> bytes:
        try:
            return base64.b64decode("".join(self.base64.split()), validate=True)
        except ValueError:
            raise Refusal("A value under 'base64' is not Base64.") from None


class _Attachment(_Bytes):
    name: str = Field(min_length=1, max_length=255)


class _Body(_Strict):
    files: dict[str, str | _Bytes] = Field(max_length=1000)
    attachments: dict[str, _Attachment] = Field(default={}, max_length=20)


def assignments(request: Visit) -> JsonResponse:
    found = []
    for member in request.user.memberships.filter(active=True).select_related("course"):
        offered = member.course.assignments.select_related("version").prefetch_related("items")
        visible = [a for a in offered.order_by("due_at", "id") if member.is_staff or a.is_visible]
        standings = Standings(visible, [member])
        found += [_assignment(request, each, standings.of(each, member)) for each in visible]
    return JsonResponse({"assignments": found})


def _assignment(request: Visit, assignment: Assignment, own: Standing) -> dict[str, Any]:
    return {
        "id": assignment.pk,
        "url": absolute(request, reverse("assignment", args=[assignment.pk])),
        "course": assignment.course.name,
        "title": assignment.title,
        "due_at": own.terms.due_at,
        "closes_at": own.terms.closes_at,
        "attempts_left": own.attempts_left,
        "attachments": [item.name for item in assignment.items.all() if item.takes_file],
        "grade": own.total,
        "max_grade": out_of(assignment),
    }


def submissions(request: Visit, assignment: Assignment) -> JsonResponse:
    if request.method == "POST":
        with intake.logged(request.member, assignment):
            received = intake.receive(assignment, request.member, _upload(request))
        return JsonResponse(_detail(request, received), status=201)
    own = standing(assignment, request.member)
    return JsonResponse({"submissions": [_receipt(request, own, each) for each in own.attempts]})


def submission(request: Visit, submission: Submission) -> JsonResponse:
    return JsonResponse(_detail(request, submission))


def _upload(request: Visit) -> intake.Upload:
    try:
        body = _Body.model_validate_json(request.body)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"][:2])) or "the body"
        example = '{"files": {"solver.py": "..."}}'
        raise Refusal(f"In {place[:100]}: {first['msg']}. Send JSON such as {example}.") from None
    return intake.Upload(
        {
            n: data.encode() if isinstance(data, str) else data.read()
            for n, data in body.files.items()
        },
        {item: intake.File(file.name, file.read()) for item, file in body.attachments.items()},
        request.headers.get("Idempotency-Key", ""),
    )


def _receipt(request: Visit, own: Standing, attempt: Attempt) -> dict[str, Any]:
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
    }


def _detail(request: Visit, submission: Submission) -> dict[str, Any]:
    # First the row and then the standing, so that a state of `graded` always has its points.
    result = results.result_for(request.member, submission)
    own = standing(submission.assignment, submission.student)
    progress = None if result else jobs.progress(results.JOB, submission.pk)
    return _receipt(request, own, own.attempt(submission.pk)) | {
        "state": submission.state,
        "checksum": submission.checksum,
        "attempts_left": own.attempts_left,
        "place": progress and progress.place,
        "hidden_released": request.member.is_staff or hidden_released(submission.assignment),
        "result": result and json.loads(result.to_json()),
    }
