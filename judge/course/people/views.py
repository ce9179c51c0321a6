"""Who is in a course, and how they get in."""

import secrets
from base64 import b64decode, b64encode
from collections import Counter
from dataclasses import astuple
from typing import Any

from django.contrib import messages
from django.core import signing
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import redirect

from judge.core.errors import ProblemError
from judge.core.messages import Message
from judge.core.text import visible
from judge.course.accounts import links
from judge.course.accounts.sign_in_views import require_passwords
from judge.course.courses import log
from judge.course.courses.views import matching
from judge.course.grades.gradebook import Gradebook
from judge.course.models import Course, Identity, Link, Member, Role
from judge.course.people import rosters
from judge.course.people.forms import Invitation, PersonForm, RosterEncoding, RosterUpload
from judge.course.web.access import CheckedRequest
from judge.course.web.fields import StudentFilter
from judge.course.web.pages import absolute, download, page, paged, posted, status_of
from judge.course.web.refusals import Refusal
from judge.files.sheets import write_sheet

# Without 0, O, 1, I and L, which look alike on a slide.
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"


def list_members(request: CheckedRequest, course: Course) -> HttpResponse:
    form = StudentFilter(course, request.GET)
    members = course.members.order_by("-active", Lower("name"), "id")
    vouched = Exists(Identity.objects.filter(user=OuterRef("user")))
    students = members.filter(role=Role.STUDENT).annotate(has_identity=vouched)
    return page(
        request,
        "people/list",
        form=form,
        invitation=Invitation(),
        staff=members.exclude(role=Role.STUDENT).select_related("user"),
        rows=paged(request, matching(students, form)),
        newcomers=course.newcomers().count(),
        invitations=Link.objects.filter(course=course).count(),
    )


def show_member(request: CheckedRequest, person: Member) -> HttpResponse:
    return _person_page(request, person, _person_form(request, person))


def edit_member(request: CheckedRequest, person: Member) -> HttpResponse:
    form = _person_form(request, person)
    if not form.is_valid():
        return _person_page(request, person, form)
    with transaction.atomic():
        form.save()
        for name in form.changed_data:
            old, new = str(form.initial[name]), str(form.cleaned_data[name])
            change = Message("web.field_changed", label=str(form[name].label), old=old, new=new)
            log.people(request.member, change, person)
    messages.success(request, Message("web.saved"))
    return redirect("people", person.course_id)


def _person_form(request: CheckedRequest, person: Member) -> PersonForm:
    form = PersonForm(posted(request), instance=Member.objects.get(pk=person.pk))
    if person == request.member:
        # So that a course always has an instructor.
        form.fields["role"].disabled = form.fields["active"].disabled = True
    return form


def _person_page(request: CheckedRequest, person: Member, form: PersonForm) -> HttpResponse:
    book = Gradebook(person.course, [person])
    resettable = bool(links.resettable(request.user, [person.user]))
    return page(
        request,
        "people/one",
        status_of(form),
        person=person,
        form=form,
        work=list(zip(book.assignments, book.lines()[0].cells, strict=True)),
        resettable=resettable,
    )


def join_code(request: CheckedRequest, course: Course) -> HttpResponse:
    off = "off" in request.POST
    course.join_code = None if off else "".join(secrets.choice(_CODE_LETTERS) for _ in range(10))
    course.save(update_fields=["join_code"])
    log.people(request.member, Message("people.join_code_off" if off else "people.join_code_made"))
    return redirect("people", course.pk)


def invite(request: CheckedRequest, course: Course) -> HttpResponse:
    """A link, not a username: nobody becomes staff by having registered the right name first."""
    if "withdraw" in request.POST:
        Link.objects.filter(course=course).delete()
        log.people(request.member, Message("people.invitations_withdrawn"))
        return redirect("people", course.pk)
    form = Invitation(request.POST)
    if not form.is_valid():
        raise Refusal(Message("people.choose_role"))
    role = Role(form.cleaned_data["role"])
    path = links.issue(Link.Purpose.INVITATION, issuer=request.user, course=course, role=role)
    log.people(request.member, Message("people.invitation_made", role=str(role.label)))
    heading = Message("people.invitation_for", role=str(role.label))
    return page(request, "link", heading=heading, link=absolute(request, path))


def password_link(request: CheckedRequest, person: Member) -> HttpResponse:
    path = links.password_links(request.user, [person.user]).get(person.user_id)
    if path is None:
        require_passwords()
        vouched = person.user.identities.exists()
        code = "identities.no_password_link" if vouched else "people.ask_admin"
        raise Refusal(Message(code), status=403)
    log.people(request.member, Message("people.link_issued"), person)
    heading = Message("accounts.password_link_for", name=person.name)
    return page(request, "link", heading=heading, link=absolute(request, path))


def password_links(request: CheckedRequest, course: Course) -> HttpResponse:
    require_passwords()
    students = list(course.newcomers().select_related("user"))
    paths = links.password_links(request.user, [each.user for each in students])
    rows = [
        (
            each.user.username,
            each.name,
            each.section,
            absolute(request, paths[each.user_id]) if each.user_id in paths else "",
            "" if each.user_id in paths else Message("people.ask_admin"),
        )
        for each in students
    ]
    log.people(request.member, Message("people.links_issued", count=len(paths)))
    data = write_sheet([("username", "name", "section", "link", "note"), *rows])
    return download(data, f"{course.name} password links.csv", "text/csv; charset=utf-8")


def roster(request: CheckedRequest, course: Course) -> HttpResponse:
    """The preview carries the rows and the file, signed, so nothing is stored until Apply."""
    from_preview = "rows" in request.POST or "upload" in request.POST
    form = RosterUpload(None if from_preview else posted(request), request.FILES or None)
    try:
        if "rows" in request.POST:
            file, remove, rows = _unsigned(request, course, "rows")
            entries = [rosters.Entry(*row) for row in rows]
            messages.success(request, rosters.apply(request.member, entries, file, remove=remove))
            return redirect("people", course.pk)
        if "upload" in request.POST:
            file, remove, content = _unsigned(request, course, "upload")
            encoding = request.POST.get("encoding", "")
            return _roster_preview(request, course, b64decode(content), file, encoding, remove)
        if form.is_valid():
            upload, remove = form.cleaned_data["file"], form.cleaned_data["remove"]
            encoding = form.cleaned_data["encoding"]
            data, file = upload.read(), visible(upload.name)
            return _roster_preview(request, course, data, file, encoding, remove)
    except signing.BadSignature:
        raise Refusal(Message("roster.preview_expired")) from None
    except ProblemError as error:
        return page(request, "people/roster", 400, form=form, flaws=error.flaws)
    return page(request, "people/roster", status_of(form), form=form, flaws=())


def _roster_preview(
    request: CheckedRequest, course: Course, data: bytes, file: str, encoding: str, remove: bool
) -> HttpResponse:
    roster = rosters.read(data, file, encoding)
    changes = rosters.plan(course, roster.entries, file, remove=remove)
    # A workbook and UTF-8 can be read in one way only.
    upload = ""
    if roster.encoding not in ("", "UTF-8"):
        upload = _signed(course, "upload", [file, remove, b64encode(data).decode()])
    return page(
        request,
        "people/preview",
        roster=roster,
        changes=changes,
        counts=Counter(change.action for change in changes),
        rows=_signed(course, "rows", [file, remove, list(map(astuple, roster.entries))]),
        upload=upload,
        form=RosterEncoding(initial={"encoding": roster.encoding}),
    )


def _signed(course: Course, field: str, values: list[Any]) -> str:
    return signing.dumps(values, salt=f"roster/{course.pk}/{field}", compress=True)


def _unsigned(request: CheckedRequest, course: Course, field: str) -> Any:
    return signing.loads(request.POST[field], salt=f"roster/{course.pk}/{field}", max_age=24 * 3600)
