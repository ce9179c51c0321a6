"""What an instructor does to an assignment: its settings, problem, items and extensions."""

from datetime import datetime
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from judge.core.messages import Message
from judge.core.text import points
from judge.course.assignments import versions
from judge.course.assignments.forms import (
    ExtensionForm,
    Item,
    ProblemSource,
    Reason,
    Settings,
    Tasks,
)
from judge.course.courses import log
from judge.course.grades.standings import hidden_released
from judge.course.groups import sharing
from judge.course.marking import rubrics
from judge.course.models import (
    Assignment,
    Blob,
    Course,
    Extension,
    Mark,
    MarkedItem,
    ProblemVersion,
)
from judge.course.queue import jobs
from judge.course.web.access import CheckedRequest
from judge.course.web.pages import download, page, posted, status_of
from judge.course.web.refusals import Refusal
from judge.course.web.times import when
from judge.files.archives import write_zip


def create(request: CheckedRequest, course: Course) -> HttpResponse:
    draft = Assignment(course=course, opens_at=timezone.now().replace(second=0, microsecond=0))
    form = Settings(posted(request), draft)
    source = ProblemSource(posted(request), request.FILES or None)
    if all([form.is_valid(), source.is_valid()]):
        with transaction.atomic():
            assignment = form.save()
            _post(request, assignment, source)
        return redirect("problem", assignment.pk)
    return page(request, "posting/new", status_of(form, source), form=form, source=source)


def _post(request: CheckedRequest, assignment: Assignment, source: ProblemSource) -> None:
    uploaded = not source.cleaned_data["bundled"]
    versions.post(assignment, source.problem, actor=request.member, check=uploaded)


def settings(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    form = Settings(posted(request), Assignment.objects.get(pk=assignment.pk))
    if form.is_valid():
        changed = [
            name
            for name in form.Meta.fields
            if getattr(form.instance, name) != getattr(assignment, name)
        ]
        with transaction.atomic():
            form.instance.save(update_fields=changed)
            for name in changed:
                old, new = (_shown(getattr(each, name)) for each in (assignment, form.instance))
                what = (
                    Message("assignments.notes_edited")
                    if name == "notes"
                    else Message("web.field_changed", label=str(form[name].label), old=old, new=new)
                )
                log.assignment(request.member, assignment, what, form.cleaned_data["why"])
        messages.success(request, Message("web.saved"))
        return redirect("assignment", assignment.pk)
    unused = not assignment.submissions.exists()
    return page(
        request,
        "posting/settings",
        status_of(form),
        assignment=assignment,
        form=form,
        unused=unused,
    )


def _shown(value: object) -> str:
    if value is None:
        return Message("assignments.no_value")
    return when(value) if isinstance(value, datetime) else str(value)


@transaction.atomic
def publish(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    assignment.published = True
    assignment.save(update_fields=["published"])
    log.assignment(request.member, assignment, Message("assignments.published"))
    messages.success(request, Message("assignments.published"))
    return redirect("assignment", assignment.pk)


@transaction.atomic
def delete(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    if assignment.submissions.exists():
        raise Refusal(Message("assignments.has_submissions"), status=409)
    if Mark.objects.filter(item__assignment=assignment).exists():
        raise Refusal(Message("marking.has_marks"), status=409)
    jobs.cancel(versions.JOB, assignment.versions.values_list("id", flat=True))
    blobs = list(assignment.versions.values_list("archive", flat=True))
    log.assignment(
        request.member,
        assignment,
        Message("assignments.assignment_deleted", title=assignment.title),
    )
    assignment.delete()
    Blob.objects.filter(pk__in=blobs).delete()
    messages.success(request, Message("assignments.deleted"))
    return redirect("course", assignment.course_id)


def _tasks_form(data: Any, assignment: Assignment) -> tuple[Tasks, ProblemVersion]:
    base = assignment.versions.latest("number")
    return Tasks(data, versions.as_written(base), versions.problem_of(base)), base


def problem(request: CheckedRequest, assignment: Assignment, **bound: Any) -> HttpResponse:
    item_forms = [Item(None, each) for each in assignment.items.all()]
    item_forms.append(Item(None, MarkedItem(assignment=assignment)))
    if item := bound.get("item"):
        item_forms = [item if f.instance.pk == item.instance.pk else f for f in item_forms]
    return page(
        request,
        "posting/problem",
        400 if bound else 200,
        assignment=assignment,
        versions=list(assignment.versions.order_by("-number")),
        outdated=assignment.submissions.exclude(version=assignment.version_id).count(),
        tasks=bound.get("tasks") or _tasks_form(None, assignment)[0],
        source=bound.get("source") or ProblemSource(),
        item_forms=item_forms,
        workers=jobs.grading_is_possible(),
    )


def adjust(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    form, base = _tasks_form(request.POST, assignment)
    if request.POST.get("base") != str(base.number):
        raise Refusal(Message("assignments.problem_changed"), status=409)
    if not form.is_valid():
        return problem(request, assignment, tasks=form)
    if form.has_changed():
        written = versions.as_written(base)
        versions.post(assignment, written, form.choices, actor=request.member, check=True)
    else:
        messages.info(request, Message("assignments.tasks_unchanged"))
    return redirect("problem", assignment.pk)


def replace(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    source = ProblemSource(request.POST, request.FILES)
    if not source.is_valid():
        return problem(request, assignment, source=source)
    _post(request, assignment, source)
    return redirect("problem", assignment.pk)


def use_version(request: CheckedRequest, version: ProblemVersion) -> HttpResponse:
    versions.use(version, request.member)
    return redirect("problem", version.assignment_id)


def retry_version(request: CheckedRequest, version: ProblemVersion) -> HttpResponse:
    jobs.retry(versions.JOB, version.pk)
    return redirect("problem", version.assignment_id)


def download_version(request: CheckedRequest, version: ProblemVersion) -> HttpResponse:
    data = write_zip(versions.problem_of(version).files)
    return download(data, f"{version.name}.zip", "application/zip")


@transaction.atomic
def item(request: CheckedRequest, assignment: Assignment, item_id: int) -> HttpResponse:
    """Id 0 stands for a new one."""
    row = get_object_or_404(assignment.items, pk=item_id) if item_id else None
    form = Item(request.POST, row or MarkedItem(assignment=assignment))
    if row and "delete" in request.POST:
        if row.marks.exists() or row.attachments.exists():
            raise Refusal(Message("assignments.item_in_use", name=row.name), status=409)
        row.delete()
        log.assignment(
            request.member, assignment, Message("assignments.item_removed", name=row.name)
        )
    elif form.is_valid():
        saved = form.save()
        what = Message("assignments.item_set", name=saved.name, points=points(saved.points))
        log.assignment(request.member, assignment, what)
        rubrics.recount(request.member, saved)
    else:
        return problem(request, assignment, item=form)
    messages.success(request, Message("assignments.items_saved"))
    return redirect("problem", assignment.pk)


def extensions(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    form = ExtensionForm(posted(request), assignment)
    if form.is_valid():
        student, due_at = form.cleaned_data["student"], form.cleaned_data["due_at"]
        extra, reason = form.cleaned_data["extra_attempts"] or 0, form.cleaned_data["reason"]
        with transaction.atomic():
            extension, _ = assignment.extensions.get_or_create(student=student)
            # What the form leaves empty stays, so that an extra attempt takes no days away.
            extension.due_at = due_at or extension.due_at
            extension.extra_attempts = extra or extension.extra_attempts
            extension.reason = reason
            extension.save()
            what = Message("assignments.extension_granted", terms=_describe_extension(extension))
            for each in sharing.with_partners(assignment, student):
                log.assignment(request.member, assignment, what, reason, each)
        messages.success(
            request,
            Message(
                "assignments.extension_saved",
                name=student.name,
                terms=_describe_extension(extension),
            ),
        )
        return redirect("extensions", assignment.pk)
    return page(
        request,
        "posting/extensions",
        status_of(form),
        assignment=assignment,
        form=form,
        extensions=assignment.extensions.select_related("student").order_by("student__name"),
        released=hidden_released(assignment),
    )


def _describe_extension(extension: Extension) -> Message:
    attempts = Message("assignments.extra_attempts", count=extension.extra_attempts)
    if extension.due_at is None:
        return attempts
    due = Message("assignments.new_due_time", time=when(extension.due_at))
    if extension.extra_attempts:
        return Message("assignments.due_and_attempts", due=due, attempts=attempts)
    return due


@transaction.atomic
def withdraw_extension(
    request: CheckedRequest, assignment: Assignment, extension_id: int
) -> HttpResponse:
    extension = get_object_or_404(assignment.extensions, pk=extension_id)
    form = Reason(request.POST)
    if not form.is_valid():
        raise Refusal(Message("assignments.reason_needed"))
    what = Message("assignments.extension_withdrawn", terms=_describe_extension(extension))
    for each in sharing.with_partners(assignment, extension.student):
        log.assignment(request.member, assignment, what, form.cleaned_data["reason"], each)
    extension.delete()
    return redirect("extensions", assignment.pk)
