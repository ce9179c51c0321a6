"""An assignment as a student meets it: the statement, the starter, and the form."""

import secrets

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone

from judge.course.assignments import versions
from judge.course.grades.standings import hidden_released, standing
from judge.course.models import Assignment, Submission
from judge.course.submissions import intake
from judge.course.web.access import Visit
from judge.course.web.pages import absolute, download, page
from judge.course.web.refusals import Refusal
from judge.files.archives import write_zip
from judge.handout.handout import handout, statement_html

_LANGUAGE_NAMES = {"python": "Python", "go": "Go", "cpp": "C++"}
_PASTED = {"python": "solver.py", "go": "solver.go", "cpp": "solver.cpp"}


def assignment_page(
    request: Visit, assignment: Assignment, refusal: Refusal | None = None
) -> HttpResponse:
    member = request.member
    problem = versions.problem_of(assignment.version) if assignment.version else None
    own = standing(assignment, member)
    return page(
        request,
        "assignment",
        refusal.status if refusal else 200,
        assignment=assignment,
        problem=problem,
        statement=statement_html(problem) if problem else "",
        hidden=sum(c.hidden for task in problem.tasks for c in task.cases) if problem else 0,
        released=hidden_released(assignment),
        standing=own,
        items=list(assignment.items.all()),
        obstacle=intake.obstacle(member, own, timezone.now()),
        refusal=refusal,
        language_names=_LANGUAGE_NAMES,
        request_key=secrets.token_urlsafe(16),
        address=absolute(request, reverse("assignment", args=[assignment.pk])),
    )


def starter(request: Visit, assignment: Assignment) -> HttpResponse:
    if assignment.version is None:
        raise Refusal.not_found()
    problem = versions.problem_of(assignment.version)
    wanted = request.GET.get("language", problem.languages[0])
    language = next((each for each in problem.languages if each == wanted), None)
    if language is None:
        raise Refusal.not_found()
    files = {
        f"{language}-starter/{name}": data for name, data in handout(problem, language).items()
    }
    return download(write_zip(files), f"{problem.name}-{language}.zip", "application/zip")


def submit(request: Visit, assignment: Assignment) -> HttpResponse:
    try:
        with intake.logged(request.member, assignment):
            upload = intake.Upload(
                _code(request), _attachments(request, assignment), request.POST.get("key", "")
            )
            submission = intake.receive(assignment, request.member, upload)
    except Refusal as refusal:
        return assignment_page(request, assignment, refusal)
    return redirect("submission", submission.pk)


def attach(request: Visit, submission: Submission) -> HttpResponse:
    with intake.logged(request.member, submission.assignment):
        intake.attach(submission, _attachments(request, submission.assignment))
    messages.success(request, "Attached. That used no attempt.")
    return redirect("submission", submission.pk)


def _code(request: Visit) -> dict[str, bytes]:
    uploads, pasted = request.FILES.getlist("files"), request.POST.get("code", "")
    if pasted.strip():
        if uploads:
            raise Refusal("You both chose a file and pasted code. Do one or the other.")
        name = _PASTED.get(request.POST.get("language", ""), _PASTED["python"])
        # Browsers send each line break of a text area as CRLF.
        return {name: pasted.replace("\r\n", "\n").encode()}
    files = {str(each.name): each.read() for each in uploads}
    if len(files) < len(uploads):
        raise Refusal("Two files have the same name. Hand in a zip to keep their folders.")
    return files


def _attachments(request: Visit, assignment: Assignment) -> dict[str, intake.File]:
    return {
        item.name: intake.File(str(upload.name), upload.read())
        for item in assignment.items.all()
        if (upload := request.FILES.get(f"item{item.pk}"))
    }
