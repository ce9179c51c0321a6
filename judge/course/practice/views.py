"""A practice run's pages."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect

from judge.course.assignments import versions
from judge.course.models import Assignment, PracticeRun
from judge.course.practice import runs
from judge.course.queue import jobs
from judge.course.submissions import handing_in_views
from judge.course.submissions.uploads import Upload
from judge.course.web.access import CheckedRequest
from judge.course.web.pages import page
from judge.course.web.refusals import Refusal
from judge.reports.html import render_body


def start(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    """The second button of the form for handing in."""
    try:
        upload = Upload(handing_in_views.files_in(request), request_key=request.POST.get("key", ""))
        practice = runs.start(assignment, request.member, upload)
    except Refusal as refusal:
        return handing_in_views.assignment_page(request, assignment, refusal)
    return redirect("practice-run", practice.pk)


def show(request: CheckedRequest, practice: PracticeRun) -> HttpResponse:
    context = feedback_context(practice, source=True)
    return page(request, "practice/run", assignment=practice.assignment, **context)


def feedback_context(practice: PracticeRun, *, source: bool) -> dict[str, Any]:
    result, progress = runs.result_of(practice), runs.progress(practice)
    tasks = versions.problem_of(practice.version).tasks if result else ()
    return {
        "practice": practice,
        "result": result,
        "report": result and render_body(result, heading=False, source=source),
        "hidden": sum(task.hidden_count for task in tasks),
        "place": progress and progress.place,
        "paused": bool(progress and progress.place) and not jobs.grading_is_possible(),
    }
