"""Practice runs in the JSON API."""

import json
from typing import Any

from django.http import JsonResponse
from django.urls import reverse

from judge.course.api.views import Body, report_text
from judge.course.models import Assignment, PracticeRun
from judge.course.practice import runs
from judge.course.web.access import CheckedRequest
from judge.course.web.pages import absolute


def start(request: CheckedRequest, assignment: Assignment) -> JsonResponse:
    upload = Body.of(request).upload(request.headers.get("Idempotency-Key", ""))
    practice = runs.start(assignment, request.member, upload)
    return JsonResponse(_detail(request, practice), status=201)


def show(request: CheckedRequest, practice: PracticeRun) -> JsonResponse:
    return JsonResponse(_detail(request, practice))


def _detail(request: CheckedRequest, practice: PracticeRun) -> dict[str, Any]:
    result, progress = runs.result_of(practice), runs.progress(practice)
    return {
        "id": practice.pk,
        "practice": True,
        "url": absolute(request, reverse("practice-run", args=[practice.pk])),
        "received_at": practice.received_at,
        "expires_at": practice.expires_at,
        "state": practice.state,
        "checksum": practice.checksum,
        "place": progress and progress.place,
        "result": result and json.loads(result.to_json()),
        "report": result and report_text(request, practice.version, result),
    }
