"""An assignment as a student meets it: the statement, the starter, and the form."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone

from judge.core.messages import Message
from judge.course.assignments import versions
from judge.course.grades.standings import hidden_released, standing
from judge.course.marking.marks import marks_in
from judge.course.models import Assignment, Submission
from judge.course.practice.runs import why_no_practice
from judge.course.submissions import intake, uploads
from judge.course.submissions.uploads import File, Upload
from judge.course.web.access import CheckedRequest
from judge.course.web.pages import absolute, download, page
from judge.course.web.refusals import Refusal
from judge.files.archives import write_zip
from judge.handout.handout import handout, statement_html

LANGUAGE_NAMES = {"python": "Python", "go": "Go", "cpp": "C++", "java": "Java"}
PASTED_NAMES = {
    "python": "solver.py",
    "go": "solver.go",
    "cpp": "solver.cpp",
    "java": "Solver.java",
}


def assignment_page(
    request: CheckedRequest, assignment: Assignment, refusal: Refusal | None = None
) -> HttpResponse:
    member = request.member
    problem = versions.problem_of(assignment.version) if assignment.version else None
    python = versions.python_of(assignment.version)
    own = standing(assignment, member).released
    return page(
        request,
        "assignment",
        refusal.status if refusal else 200,
        assignment=assignment,
        problem=problem,
        statement=statement_html(problem, python) if problem else "",
        hidden=sum(task.hidden_count for task in problem.tasks) if problem else 0,
        released=hidden_released(assignment),
        standing=own,
        marks=marks_in(own, member),
        items=list(assignment.items.all()),
        no_attempt=intake.why_no_attempt(member, own, timezone.now()),
        closed=intake.why_closed(member, own, timezone.now()),
        refusal=refusal,
        can_practise=not why_no_practice(assignment),
        language_names=LANGUAGE_NAMES,
        request_key=secrets.token_urlsafe(16),
        address=absolute(request, reverse("assignment", args=[assignment.pk])),
    )


def starter(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    if assignment.version is None:
        raise Refusal.not_found()
    problem = versions.problem_of(assignment.version)
    wanted = request.GET.get("language", problem.languages[0])
    language = next((each for each in problem.languages if each == wanted), None)
    if language is None:
        raise Refusal.not_found()
    handed_out = handout(problem, language, versions.python_of(assignment.version))
    files = {f"{language}-starter/{name}": data for name, data in handed_out.items()}
    return download(write_zip(files), f"{problem.name}-{language}.zip", "application/zip")


def submit(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    try:
        with _admitting(request, assignment):
            receipt = intake.hand_in(assignment, request.member, _upload(request, assignment))
    except Refusal as refusal:
        return assignment_page(request, assignment, refusal)
    if not receipt.used_attempt:
        messages.success(request, Message("upload.attached", number=receipt.submission.number))
    return redirect("submission", receipt.submission.pk)


def attach(request: CheckedRequest, submission: Submission) -> HttpResponse:
    with _admitting(request, submission.assignment):
        intake.attach(submission, _upload(request, submission.assignment))
    messages.success(request, Message("upload.attached", number=submission.number))
    return redirect("submission", submission.pk)


@contextmanager
def _admitting(request: CheckedRequest, assignment: Assignment) -> Iterator[None]:
    names = [str(file.name) for _, files in request.FILES.lists() for file in files]
    with (
        intake.logging_refusals(request.member, assignment),
        intake.admitting(request.member, names),
    ):
        yield


def _upload(request: CheckedRequest, assignment: Assignment) -> Upload:
    return Upload(files_in(request), _attachments(request, assignment), request.POST.get("key", ""))


def files_in(request: CheckedRequest) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for file in request.FILES.getlist("files"):
        name, data = str(file.name), file.read()
        if files.setdefault(name, data) != data:
            raise Refusal(Message("upload.same_name", name=uploads.shown_name(name)))
    pasted = request.POST.get("code", "")
    if not pasted.strip():
        return files
    name = PASTED_NAMES.get(request.POST.get("language", ""), PASTED_NAMES["python"])
    if name in files or not uploads.holds_only_documents(files):
        raise Refusal(Message("upload.pasted_and_chosen"))
    # Browsers send each line break of a text area as CRLF.
    return {name: pasted.replace("\r\n", "\n").encode(), **files}


def _attachments(request: CheckedRequest, assignment: Assignment) -> dict[str, File]:
    """A field for an item that has been deleted keeps its own name, and so is refused."""
    if request.FILES.keys() <= {"files"}:
        return {}
    item_names = {f"item{item.pk}": item.name for item in assignment.items.all()}
    found = {}
    for field, files in request.FILES.lists():
        if field == "files":
            continue
        item = item_names.get(field, field)
        if len(files) > 1 or item in found:
            raise Refusal(Message("upload.two_files_for_item", item=uploads.shown_name(item)))
        found[item] = File(str(files[0].name), files[0].read())
    return found
