"""The editor in the page. It is a plain form, which editor.js improves."""

import secrets
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone

from judge.core.messages import Message
from judge.course.assignments import versions
from judge.course.grades.standings import standing
from judge.course.groups import sharing
from judge.course.models import Assignment, PracticeRun
from judge.course.practice import editor_files, runs
from judge.course.practice.views import feedback_context
from judge.course.submissions import intake, results, storage
from judge.course.submissions.handing_in_views import LANGUAGE_NAMES
from judge.course.submissions.uploads import Upload
from judge.course.web.access import CheckedRequest
from judge.course.web.pages import page
from judge.course.web.refusals import Refusal
from judge.reports.html import render_body


def edit(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    if assignment.version is None:
        raise Refusal(Message("upload.not_checked"), status=409)
    if request.method != "POST":
        return _page(request, assignment, **_starting_point(request, assignment))
    files = _posted_files(request)
    try:
        if "hand_in" in request.POST:
            return _hand_in(request, assignment, files)
        practice = runs.start(assignment, request.member, _upload(files))
    except Refusal as refusal:
        return _page(request, assignment, files=files, refusal=refusal)
    if "in_place" in request.POST:
        return redirect("practice-feedback", practice.pk)
    return redirect(f"{request.path}?run={practice.pk}#feedback")


def feedback(request: CheckedRequest, practice: PracticeRun) -> HttpResponse:
    """The part of the editor's page that a practice run changes."""
    return page(request, "practice/pane", **_feedback(practice))


def _feedback(practice: PracticeRun) -> dict[str, Any]:
    context = feedback_context(practice, source=False)
    marks = context["result"] and editor_files.marks(context["result"])
    return context | {"marks": marks, "follow": reverse("practice-feedback", args=[practice.pk])}


def _starting_point(request: CheckedRequest, assignment: Assignment) -> dict[str, Any]:
    """What the address asks for, or else the last attempt, or else the starter."""
    assert assignment.version is not None
    languages = versions.problem_of(assignment.version).languages
    wanted, run_id = request.GET.get("starter"), request.GET.get("run", "")
    tried = request.member.practice_runs.filter(assignment=assignment)
    practice = tried.filter(pk=run_id).first() if run_id.isdecimal() and len(run_id) < 19 else None
    if practice and (files := editor_files.editable(runs.program_of(practice).files)):
        return {"files": files, **_feedback(practice)}
    attempts = sharing.attempts_of(assignment, request.member)
    last = None if wanted else attempts.order_by("id").last()
    if last and not practice and (files := editor_files.editable(storage.files(last.archive))):
        result = results.result_for(request.member, last)
        return {
            "files": files,
            "submission": last,
            # What this reader may not see is already gone from the result.
            "report": result
            and render_body(result, hidden_cases=True, heading=False, source=False),
            "marks": result and editor_files.marks(result),
        }
    wanted = wanted or (last.language if last else None)
    language = next((each for each in languages if each == wanted), languages[0])
    files = editor_files.from_starter(assignment.version, language)
    return {"files": files, "not_editable": bool(practice or last)}


def _page(
    request: CheckedRequest, assignment: Assignment, refusal: Refusal | None = None, **context: Any
) -> HttpResponse:
    assert assignment.version is not None
    member = request.member
    own = standing(assignment, member)
    languages = versions.problem_of(assignment.version).languages
    tried = member.practice_runs.filter(assignment=assignment).order_by("id")
    return page(
        request,
        "practice/editor",
        refusal.status if refusal else 200,
        assignment=assignment,
        standing=own,
        refusal=refusal,
        starters={each: LANGUAGE_NAMES[each] for each in languages},
        last_run_id=tried.values_list("id", flat=True).last(),
        no_practice=runs.why_no_practice(assignment),
        no_attempt=intake.why_no_attempt(member, own, timezone.now()),
        request_key=secrets.token_urlsafe(16),
        **context,
    )


def _posted_files(request: CheckedRequest) -> dict[str, str]:
    names, texts = request.POST.getlist("name"), request.POST.getlist("text")
    if not 0 < len(names) == len(set(names)) == len(texts) <= editor_files.MOST_FILES:
        raise Refusal(Message("upload.no_code"))
    # Browsers send each line break of a text area as CRLF.
    return {name: text.replace("\r\n", "\n") for name, text in zip(names, texts, strict=True)}


def _upload(files: dict[str, str], request_key: str = "") -> Upload:
    return Upload({name: text.encode() for name, text in files.items()}, request_key=request_key)


def _hand_in(
    request: CheckedRequest, assignment: Assignment, files: dict[str, str]
) -> HttpResponse:
    upload = _upload(files, request.POST.get("key", ""))
    with intake.logging_refusals(request.member, assignment), intake.admitting(request.member, ()):
        submission = intake.receive(assignment, request.member, upload)
    return redirect("submission", submission.pk)
