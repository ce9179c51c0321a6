"""The pages that copy, archive, export and delete."""

from datetime import timedelta

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect

from judge.core.locales import current_locale
from judge.core.messages import Message
from judge.course.courses import log
from judge.course.lifecycle import copying, deleting
from judge.course.lifecycle.forms import Confirmation, CopyForm
from judge.course.lifecycle.student_data import files
from judge.course.models import Course, Member, Submission
from judge.course.web.access import CheckedRequest
from judge.course.web.pages import page, posted, status_of
from judge.course.web.refusals import Refusal
from judge.course.web.zips import zip_response

_YEAR = timedelta(weeks=52)
"""It keeps the days of the week."""


def copy(request: CheckedRequest, course: Course) -> HttpResponse:
    if request.user.only_courses is not None:
        raise Refusal(Message("lifecycle.copy_from_platform"), status=403)
    if not request.user.may_create_courses:
        raise Refusal(Message("lifecycle.may_not_create"), status=403)
    initial = {"name": course.name, "first_day": copying.first_day(course) + _YEAR}
    form = CopyForm(posted(request), initial=initial)
    if form.is_valid():
        name, first_day = form.cleaned_data["name"], form.cleaned_data["first_day"]
        new = copying.copy_course(course, request.user, name, first_day)
        messages.success(request, Message("lifecycle.copied"))
        return redirect("course", new.pk)
    return page(request, "lifecycle/copy", status_of(form), form=form)


@transaction.atomic
def archive(request: CheckedRequest, course: Course) -> HttpResponse:
    course.archived = "undo" not in request.POST
    course.save(update_fields=["archived"])
    code = "lifecycle.was_archived" if course.archived else "lifecycle.was_reopened"
    log.people(request.member, Message(code))
    return redirect("course", course.pk)


def delete_course(request: CheckedRequest, course: Course) -> HttpResponse:
    form = Confirmation(posted(request), course.name)
    if form.is_valid():
        deleting.delete_course(request.member)
        messages.success(request, Message("lifecycle.course_deleted", name=course.name))
        return redirect("home")
    return page(
        request,
        "lifecycle/delete_course",
        status_of(form),
        form=form,
        course=course,
        assignments=course.assignments.count(),
        attempts=Submission.objects.filter(assignment__course=course).count(),
        accounts=deleting.lone_accounts(course.members.all()).count(),
    )


def delete_student(request: CheckedRequest, person: Member) -> HttpResponse:
    deleting.require_only_a_student(person)
    form = Confirmation(posted(request), person.user.username)
    if form.is_valid():
        deleting.delete_student(request.member, person)
        messages.success(request, Message("lifecycle.student_deleted"))
        return redirect("people", person.course_id)
    alone = person.submissions.filter(shares=None).count()
    return page(
        request,
        "lifecycle/delete_student",
        status_of(form),
        form=form,
        person=person,
        attempts=alone,
        shared=person.shares.exists() or person.submissions.count() > alone,
        account=deleting.lone_accounts(Member.objects.filter(pk=person.pk)).exists(),
    )


def own_data(request: CheckedRequest, course: Course) -> StreamingHttpResponse:
    return student_data(request, request.member)


def student_data(request: CheckedRequest, person: Member) -> StreamingHttpResponse:
    name = f"{person.course.name} {person.user.username}.zip"
    return zip_response(files(person, current_locale()), name, person.course.zone)
