"""The review queue, and what can be done to a submission. Each action leads back to its page."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from judge.core.messages import NO_MESSAGE, Message, sentences
from judge.core.terms import RuleVerdict
from judge.core.text import points
from judge.course.grades.standings import standing
from judge.course.mail import letters
from judge.course.models import Assignment, Comment, CopyFlag, Submission
from judge.course.queue import jobs
from judge.course.reviewing import copy_scans, forms, review_queue, reviews
from judge.course.submissions import listings, results, storage
from judge.course.submissions import views as submissions
from judge.course.web.access import CheckedRequest
from judge.course.web.pages import page, paged, refusals_into
from judge.reports.source import line_anchor


def _entries(
    request: CheckedRequest, assignment: Assignment
) -> tuple[Form, list[review_queue.Entry]]:
    form = forms.QueueFilter(assignment.course, request.GET)
    return form, review_queue.entries(assignment, review_queue.Filters(**form.cleaned_data))


def queue(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    copy_scans.refresh(assignment)
    form, entries = _entries(request, assignment)
    pairs = CopyFlag.objects.filter(submission__assignment=assignment)
    return page(
        request,
        "reviewing/queue",
        assignment=assignment,
        form=form,
        rows=paged(request, entries),
        reason_labels=forms.REASON_LABELS,
        urgent=sum(entry.need.is_urgent for entry in entries),
        flagged={each for pair in pairs.values_list("submission", "other") for each in pair},
    )


def step(request: CheckedRequest, submission: Submission, direction: int) -> HttpResponse:
    """Go to the next or previous entry. A decision moves a submission down the queue, so count from
    where it stood when its page was opened, which the query's `need` says."""
    _, entries = _entries(request, submission.assignment)
    stated = {str(need.value): need for need in review_queue.Need}.get(request.GET.get("need", ""))
    current = next((each.need for each in entries if each.attempt.id == submission.pk), -1)
    here = (current if stated is None else stated), submission.pk
    onward = [
        each
        for each in entries[::direction]
        if each.attempt.id != submission.pk
        and (each.position > here if direction > 0 else each.position < here)
        # Or the walk would end by showing again all that it has just settled.
        and (direction < 0 or each.need != review_queue.Need.NONE or here[0] == each.need)
    ]
    query = request.GET.copy()
    if not onward:
        query.pop("need", None)
        code = "reviewing.end_of_queue" if direction > 0 else "reviewing.start_of_queue"
        messages.info(request, Message(code))
        return redirect(reverse("review", args=[submission.assignment_id], query=query))
    query["need"] = str(onward[0].need.value)
    return redirect(reverse("submission", args=[onward[0].attempt.id], query=query))


def following(request: CheckedRequest, submission: Submission) -> HttpResponse:
    return step(request, submission, 1)


def preceding(request: CheckedRequest, submission: Submission) -> HttpResponse:
    return step(request, submission, -1)


def _back(
    request: CheckedRequest, submission: Submission, anchor: str | None = None
) -> HttpResponse:
    return redirect(reverse("submission", args=[submission.pk], query=request.GET, fragment=anchor))


def _handle_form(
    request: CheckedRequest,
    submission: Submission,
    name: str,
    form: Form,
    action: Callable[[dict[str, Any]], HttpResponse],
) -> HttpResponse:
    if form.is_valid():
        with refusals_into(form), transaction.atomic():
            seen = request.POST.get("last_change", "")
            if request.member.is_staff and seen.isdecimal():
                reviews.require_seen(request.member, submission, int(seen[:18]))
            return action(form.cleaned_data)
    return submissions.show(request, submission, {name: form})


def _saved(request: CheckedRequest, submission: Submission) -> HttpResponse:
    """Says what the grade is now: lowering one attempt can make another count."""
    now = standing(submission.assignment, submission.student)
    grade = NO_MESSAGE
    if now.total is not None:
        grade = Message("reviewing.grade_now", grade=points(now.total))
    if now.counted and now.counted.id != submission.pk:
        saved = Message("reviewing.saved_but_other_counts", number=now.counted.number)
        messages.warning(request, sentences(saved, grade))
    else:
        messages.success(request, sentences(Message("reviewing.saved"), grade))
    return _back(request, submission)


def override_rules(request: CheckedRequest, submission: Submission) -> HttpResponse:
    form = forms.RuleOverrideForm(request.POST, results.full_result(submission))

    def action(data: dict[str, Any]) -> HttpResponse:
        verdict = None if data["verdict"] == "judge" else RuleVerdict(data["verdict"])
        for task, rule in form.chosen():
            reviews.override_rule(request.member, submission, task, rule, verdict, data["reason"])
        return _saved(request, submission)

    return _handle_form(request, submission, "rules", form, action)


def override_speed(request: CheckedRequest, submission: Submission) -> HttpResponse:
    form = forms.SpeedOverrideForm(request.POST, results.full_result(submission))

    def action(data: dict[str, Any]) -> HttpResponse:
        task, counts = data["task"], form.counts()
        reviews.override_speed(request.member, submission, task, counts, data["reason"])
        return _saved(request, submission)

    return _handle_form(request, submission, "speed", form, action)


def override_score(request: CheckedRequest, submission: Submission) -> HttpResponse:
    def action(data: dict[str, Any]) -> HttpResponse:
        reviews.override_score(request.member, submission, data["score"], data["reason"])
        return _saved(request, submission)

    form = submissions.score_form(request.POST, submission)
    return _handle_form(request, submission, "score", form, action)


def mark(request: CheckedRequest, submission: Submission, item_id: int) -> HttpResponse:
    item = get_object_or_404(submission.assignment.items, pk=item_id)

    def action(data: dict[str, Any]) -> HttpResponse:
        seen = request.POST.get("seen")
        reviews.mark(request.member, submission, item, data["score"], data["reason"], seen)
        return _saved(request, submission)

    marks = standing(submission.assignment, submission.student).marks
    form = forms.mark_form(request.POST, item, marks)
    return _handle_form(request, submission, f"mark{item.pk}", form, action)


def comment(request: CheckedRequest, submission: Submission) -> HttpResponse:
    def action(data: dict[str, Any]) -> HttpResponse:
        submission.comments.create(author=request.member, **data)
        anchor = line_anchor(data["file"], data["line"]) if data["line"] else "source"
        return _back(request, submission, anchor)

    source = listings.listings(storage.sources(submission.archive))
    form = submissions.comment_form(request.POST, source)
    return _handle_form(request, submission, "comment", form, action)


def delete_comment(request: CheckedRequest, comment: Comment) -> HttpResponse:
    comment.delete()
    return _back(request, comment.submission, "source")


def finish(request: CheckedRequest, submission: Submission) -> HttpResponse:
    def action(data: dict[str, Any]) -> HttpResponse:
        with transaction.atomic():
            if reviews.finish(request.member, submission, data["answer"]):
                letters.announce_answer(request, submission)
        return redirect(reverse("review-next", args=[submission.pk], query=request.GET))

    return _handle_form(request, submission, "finish", forms.Finish(request.POST), action)


def ask(request: CheckedRequest, submission: Submission) -> HttpResponse:
    def action(data: dict[str, Any]) -> HttpResponse:
        reviews.ask(submission, data["message"], request.member)
        messages.success(request, Message("reviewing.asked"))
        return _back(request, submission)

    return _handle_form(request, submission, "ask", forms.Ask(request.POST), action)


def grade_again(request: CheckedRequest, submission: Submission) -> HttpResponse:
    reviews.grade_again(request.member, submission)
    return _back(request, submission)


def retry(request: CheckedRequest, submission: Submission) -> HttpResponse:
    jobs.retry(results.JOB, submission.pk)
    return _back(request, submission)
