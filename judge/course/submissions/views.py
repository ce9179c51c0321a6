"""One submission: its receipt, report and source, for its author and for staff."""

from collections import defaultdict
from typing import Any

from django.db.models import Max, Q
from django.http import HttpResponse
from django.utils import timezone

from judge.core.messages import Message
from judge.course.grades.standings import Standing, hidden_released, standing
from judge.course.groups import sharing
from judge.course.marking import documents
from judge.course.marking.marks import marks_in, stamp
from judge.course.models import (
    Attachment,
    Comment,
    CopyFlag,
    LogEntry,
    ReviewRequest,
    Submission,
    SubmittedFile,
)
from judge.course.queue import jobs
from judge.course.reviewing import forms
from judge.course.submissions import intake, listings, results, storage
from judge.course.web.access import CheckedRequest
from judge.course.web.pages import download, page
from judge.course.web.refusals import Refusal
from judge.grading.insights import SolverFault
from judge.grading.result import Result
from judge.grading.review import ReviewKind, review_reasons
from judge.reports.html import render_body
from judge.reports.source import line_anchor
from judge.reports.summary import file_notes, staff_questions


def show(
    request: CheckedRequest, submission: Submission, bound: dict[str, Any] | None = None
) -> HttpResponse:
    """`bound` holds a form that was refused, by its name, to be shown again with its errors."""
    assignment, student = submission.assignment, sharing.student_for(request.member, submission)
    result = results.result_for(request.member, submission)
    own = standing(assignment, student)
    own = own if request.member.is_staff else own.released
    source = listings.listings(storage.sources(submission.archive))
    comments: dict[tuple[str, int] | None, list[Comment]] = defaultdict(list)
    for each in submission.comments.select_related("author").order_by("id"):
        comments[(each.file, each.line) if each.line else None].append(each)
    attachments = Attachment.objects.filter(submission__in=[each.id for each in own.attempts])
    context = {
        "assignment": assignment,
        "submission": submission,
        "standing": own,
        "owners": sharing.owners(submission),
        "attempt": own.attempt(submission.pk),
        "result": result,
        # What this reader may not see is already gone from the result.
        "report": result
        and render_body(
            result, staff=request.member.is_staff, hidden_cases=True, heading=False, source=False
        ),
        "file_notes": file_notes(result) if result else [],
        "questions": staff_questions(result) if result else [],
        "released": hidden_released(assignment),
        "source": source,
        "line_anchor": line_anchor,
        "comments": comments,
        "items": list(assignment.items.prefetch_related("lines")),
        "file_fault": documents.fault,
        "files": list(submission.files.all()),
        "attachments": list(attachments.order_by("-id")),
        "marks": marks_in(own, student),
        "requests": list(submission.requests.select_related("asker").order_by("id")),
        "closed": intake.why_closed(request.member, own, timezone.now()),
        **_progress(submission),
    }
    if request.member.is_staff:
        context |= _for_staff(submission, own, result, source)
    else:
        context["forms"] = {"ask": forms.Ask()}
    context["forms"] |= bound or {}
    template = "submissions/staff" if request.member.is_staff else "submissions/student"
    return page(request, template, 400 if bound else 200, **context)


def _for_staff(
    submission: Submission, own: Standing, result: Result | None, source: list[listings.Listing]
) -> dict[str, Any]:
    flags = CopyFlag.objects.filter(
        Q(submission=submission) | Q(other=submission), submission__assignment=submission.assignment
    )
    history = LogEntry.objects.filter(
        assignment=submission.assignment, student=submission.student, kind=LogEntry.Kind.GRADE
    )
    elsewhere = ReviewRequest.objects.filter(
        submission__in=[each.id for each in own.attempts], answered_at=None
    ).exclude(submission=submission)
    changes = LogEntry.objects.filter(submission=submission)
    reasons = review_reasons(result) if result else []
    withheld = next((each.task for each in reasons if each.kind is ReviewKind.SPEED_WITHHELD), "")
    other_files = SubmittedFile.objects.filter(
        submission__in=[each.id for each in own.attempts]
    ).exclude(submission=submission)
    return {
        "reasons": reasons,
        "stamp": stamp,
        "last_change": changes.aggregate(last=Max("id", default=0))["last"],
        "reason_labels": forms.REASON_LABELS,
        "other_files": list(other_files.select_related("submission").order_by("-id")[:50]),
        "forms": {
            "speed": forms.SpeedOverrideForm(None, result, withheld),
            "rules": forms.RuleOverrideForm(None, result),
            "score": score_form(None, submission),
            "comment": comment_form(None, source),
            "finish": forms.Finish(),
        }
        | {
            f"mark{item.pk}": forms.mark_form(None, item, own.marks)
            for item in submission.assignment.items.all()
        },
        "overrides": {(each.task, each.rule): each for each in submission.overrides.all()},
        "flags": list(flags.select_related("submission__student", "other__student")[:10]),
        "history": list(history.select_related("actor", "submission").order_by("-id")[:50]),
        "asked_elsewhere": list(elsewhere.select_related("submission")),
    }


def score_form(data: Any, submission: Submission) -> forms.ScoreForm:
    return forms.ScoreForm(data, submission.version.max_score, submission.score_override, "score")


def comment_form(data: Any, source: list[listings.Listing]) -> forms.CommentForm:
    return forms.CommentForm(data, {each.name: len(each.lines) for each in source})


def _progress(submission: Submission) -> dict[str, Any]:
    if submission.state != Submission.State.QUEUED:
        return {}
    return {
        "progress": jobs.progress(results.JOB, submission.pk),
        "workers": jobs.grading_is_possible(),
    }


def progress(request: CheckedRequest, submission: Submission) -> HttpResponse:
    """The part of the page that changes while it waits, which is cheap to ask for often."""
    return page(request, "submissions/progress", submission=submission, **_progress(submission))


def changes(request: CheckedRequest, submission: Submission) -> HttpResponse:
    own = standing(submission.assignment, sharing.student_for(request.member, submission))
    earlier = own.before(submission.pk)
    if "since" in request.GET:
        places = {str(place): each for place, each in enumerate(own.attempts, 1)}
        earlier = places.get(request.GET["since"])
    if earlier is None:
        raise Refusal(Message("upload.no_earlier_attempt"), status=404)
    other = Submission.objects.get(pk=earlier.id)
    before, after = (storage.sources(each.archive) for each in (other, submission))
    old, new = (
        {(fault.task, fault.label) for fault in map(SolverFault.from_row, each.findings)}
        for each in (other, submission)
    )
    graded = other.score is not None and submission.score is not None
    return page(
        request,
        "submissions/changes",
        assignment=submission.assignment,
        submission=submission,
        standing=own,
        attempt=own.attempt(submission.pk),
        earlier=earlier,
        mended=sorted(old - new) if graded else [],
        broken=sorted(new - old) if graded else [],
        diffs=listings.diffs(before, after),
        cut=listings.is_cut(before) or listings.is_cut(after),
    )


def source_zip(request: CheckedRequest, submission: Submission) -> HttpResponse:
    name = f"{submission.student.user.username}-attempt-{submission.number}.zip"
    return download(submission.archive.read(), name, "application/zip")


def submitted_file(request: CheckedRequest, file: SubmittedFile) -> HttpResponse:
    return download(file.content.read(), file.name.rpartition("/")[2])


def attachment_file(request: CheckedRequest, attachment: Attachment) -> HttpResponse:
    return download(attachment.content.read(), attachment.name)
