"""The pages for marking: the class's list, one student's work, and an item's rubric."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from judge.core.messages import Message
from judge.core.text import points
from judge.course.grades.standings import standing
from judge.course.marking import documents, export, marks, rubrics, sections, worklist
from judge.course.marking.forms import MarkForm, RubricForm
from judge.course.marking.worklist import Scope
from judge.course.models import Assignment, MarkedItem, Member, Role, Submission, SubmittedFile
from judge.course.submissions import listings, results, storage
from judge.course.web.access import CheckedRequest
from judge.course.web.middleware import POLICY
from judge.course.web.pages import page, paged, posted, status_of
from judge.course.web.refusals import Refusal
from judge.course.web.zips import zip_response
from judge.reports.source import line_anchor

# The letters that the page's other actions use are left out.
_LINE_KEYS = "1234567890wertyuio"
_COMMENT_KEYS = "zxvbmfghl"


def _item(assignment: Assignment, item_id: int) -> MarkedItem:
    return get_object_or_404(assignment.items, pk=item_id)


def _member(assignment: Assignment, student_id: int) -> Member:
    return get_object_or_404(assignment.course.members, pk=student_id)


def _scope(request: CheckedRequest, assignment: Assignment) -> Scope:
    return Scope.of(assignment, request.member, request.GET.get("show", ""))


def _address(request: CheckedRequest, name: str, *arguments: int) -> str:
    kept = {"show": request.GET["show"]} if "show" in request.GET else None
    return reverse(name, args=arguments, query=kept)


def overview(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    scope, everyone = _scope(request, assignment), worklist.entries(assignment)
    shown = list(filter(scope.holds, everyone))
    items = list(assignment.items.annotate(line_count=Count("lines")).order_by("id"))
    return page(
        request,
        "marking/overview",
        assignment=assignment,
        items=items,
        scope=scope,
        rows=paged(request, shown),
        waiting={item.pk: [each for each in shown if each.waits(item)] for item in items},
        marked={item.pk: sum(item.pk in each.standing.marks for each in shown) for item in items},
        all_waiting=sum(each.waits(item) for each in everyone for item in items),
        sizes=sections.sizes(assignment.course),
        staff=sections.staff(assignment.course),
        pairs=sections.pairs(assignment),
    )


def mark(
    request: CheckedRequest, assignment: Assignment, item_id: int, student_id: int
) -> HttpResponse:
    item, student = _item(assignment, item_id), _member(assignment, student_id)
    # The stamp is of the very mark that fills the form.
    current, attachments = marks.mark_of(item, student), list(marks.attachments_of(item, student))
    seen = marks.stamp(current, next(iter(attachments), None))
    form, refusal = MarkForm(posted(request), item, current), None
    if request.method == "POST":
        seen = request.POST.get("seen", "")
        try:
            if "remove" in request.POST or form.is_valid():
                return _save(request, item, student, form, seen)
        except Refusal as error:
            refusal = error
        if isinstance(refusal, marks.Stale):
            # The page now shows what has changed, so the next Save is a decision.
            current = marks.mark_of(item, student)
            attachments = list(marks.attachments_of(item, student))
            seen = marks.stamp(current, next(iter(attachments), None))
    response = page(
        request,
        "marking/mark",
        refusal.status if refusal else status_of(form),
        assignment=assignment,
        item=item,
        student=student,
        form=form,
        mark=current,
        seen=seen,
        refusal=refusal,
        attachments=attachments,
        start=marks.starting_points(item),
        line_keys=_LINE_KEYS,
        comment_keys=_COMMENT_KEYS,
        **_work(request, assignment, student),
    )
    # Of all that the site serves, only a document lets itself be framed.
    response["Content-Security-Policy"] = f"{POLICY}; frame-src 'self'"
    return response


def _work(request: CheckedRequest, assignment: Assignment, student: Member) -> dict[str, Any]:
    """The code and the verdicts of the attempt that counts, and the documents of all attempts."""
    own = standing(assignment, student)
    attempt = own.counted or (own.attempts[-1] if own.attempts else None)
    submission = Submission.objects.get(pk=attempt.id) if attempt else None
    files = SubmittedFile.objects.filter(submission__in=[each.id for each in own.attempts])
    newest_last = {each.content_id: each for each in files if documents.can_show(each.name)}
    return {
        "standing": own,
        "attempt": attempt,
        "result": submission and results.result_for(request.member, submission),
        "source": listings.listings(storage.sources(submission.archive)) if submission else [],
        "line_anchor": line_anchor,
        "documents": list(newest_last.values())[::-1],
    }


def _save(
    request: CheckedRequest, item: MarkedItem, student: Member, form: MarkForm, seen: str
) -> HttpResponse:
    actor, place = request.member, (item.assignment_id, item.pk, student.pk)
    if "remove" in request.POST:
        marks.save(actor, item, student, None, seen=seen)
        messages.success(request, Message("marking.removed", name=student.name))
        return redirect(_address(request, "marking-student", *place))
    with transaction.atomic():
        new = form.new_line
        added = [rubrics.add_line(actor, item, new.text, new.points)] if new else []
        given = marks.save(actor, item, student, form.draft(added), seen=seen)
        if form.cleaned_data["keep_comment"]:
            rubrics.keep_comment(item, form.typed_comment)
    scores = {"points": points(given or 0), "most": points(item.points)}
    messages.success(request, Message("marking.saved", name=student.name, **scores))
    then = "marking-student" if "stay" in request.POST else "marking-step"
    return redirect(_address(request, then, *place))


def step(
    request: CheckedRequest, assignment: Assignment, item_id: int, student_id: int
) -> HttpResponse:
    """To the next student who waits for a mark. The query may say `back`, and `any` student."""
    item, student = _item(assignment, item_id), _member(assignment, student_id)
    found = worklist.step(
        worklist.entries(assignment),
        _scope(request, assignment),
        student,
        back="back" in request.GET,
        unmarked=None if "any" in request.GET else item,
    )
    if found is None:
        messages.info(request, Message("marking.nobody_else"))
        return redirect(_address(request, "marking", assignment.pk))
    return redirect(_address(request, "marking-student", assignment.pk, item.pk, found.student.pk))


def rubric(request: CheckedRequest, assignment: Assignment, item_id: int) -> HttpResponse:
    item = _item(assignment, item_id)
    lines = list(item.lines.annotate(uses=Count("marks")).order_by("id"))
    form, refusal = RubricForm(posted(request), item, lines), None
    seen = request.POST.get("seen", "") if form.is_bound else rubrics.stamp(item, lines)
    if form.is_valid():
        try:
            with transaction.atomic():
                changed = rubrics.change(
                    request.member,
                    item,
                    form.lines,
                    removed=form.removed,
                    starts_full=form.cleaned_data["start"] == "full",
                    seen=seen,
                )
                ids = {str(each.pk): each for each in item.saved_comments.all()}
                for each in ids.keys() & request.POST.getlist("forget"):
                    ids[each].delete()
        except Refusal as error:
            refusal, seen = error, rubrics.stamp(item, lines)
        else:
            code = "marking.rubric_saved_and_marks" if changed else "marking.rubric_saved"
            messages.success(request, Message(code, count=changed))
            return redirect(request.get_full_path())
    return page(
        request,
        "marking/rubric",
        refusal.status if refusal else status_of(form),
        assignment=assignment,
        item=item,
        form=form,
        lines=lines,
        seen=seen,
        refusal=refusal,
        comments=list(item.saved_comments.all()),
        back_to=_back_to(request, item),
    )


def _back_to(request: CheckedRequest, item: MarkedItem) -> str:
    student = request.GET.get("student", "")
    if student.isdecimal() and len(student) < 19:
        return _address(request, "marking-student", item.assignment_id, item.pk, int(student))
    return _address(request, "marking", item.assignment_id)


def hold(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    held = "release" not in request.POST
    marks.hold(request.member, assignment, held=held)
    messages.success(request, Message("marking.now_held" if held else "marking.now_released"))
    return redirect("marking", assignment.pk)


def divide(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    course = assignment.course
    staff = sections.staff(course)
    if "evenly" in request.POST:
        chosen = sections.evenly(course, [each for each in staff if each.role == Role.TA] or staff)
    else:
        ticked = set(request.POST.getlist("pairs"))
        possible = ((name, each.pk) for name in sections.sizes(course) for each in staff)
        chosen = {(name, marker) for name, marker in possible if f"{marker}:{name}" in ticked}
    sections.divide(request.member, assignment, chosen)
    messages.success(request, Message("marking.divided"))
    return redirect("marking", assignment.pk)


def download_all(request: CheckedRequest, assignment: Assignment) -> StreamingHttpResponse:
    return zip_response(export.files(assignment), f"{assignment.title}.zip", assignment.course.zone)
