"""An assignment's groups, for staff. A change that touches work is shown before it is made."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core import signing
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from judge.core.errors import ProblemError
from judge.core.messages import Message
from judge.core.text import visible
from judge.course.accounts.tokens import digest
from judge.course.assignments.forms import Reason
from judge.course.courses.views import matching
from judge.course.grades.standings import Standings
from judge.course.groups import adjustments, consent, regrouping, sheets
from judge.course.groups.forms import Adjust, GroupsUpload, SetGroup
from judge.course.groups.regrouping import Lineup, Plan
from judge.course.models import Assignment
from judge.course.web.access import CheckedRequest
from judge.course.web.fields import StudentFilter
from judge.course.web.pages import download, page, paged
from judge.course.web.refusals import Refusal
from judge.files.sheets import write_sheet


def overview(request: CheckedRequest, assignment: Assignment, **bound: Any) -> HttpResponse:
    course = assignment.course
    form = StudentFilter(course, request.GET)
    found = list(matching(course.students(), form))
    group_of = dict(assignment.group_members.values_list("student__id", "group"))
    # One row for each group, and then one for each student who works alone.
    firsts = {group_of[each.pk]: each for each in reversed(found) if each.pk in group_of}
    grouped = [each for each in found if firsts.get(group_of.get(each.pk, 0)) is each]
    alone = [each for each in found if each.pk not in group_of]
    rows = paged(request, grouped + alone)
    shown = {group_of[each.pk] for each in rows if each.pk in group_of}
    partners = course.members.filter(group_places__group__in=shown)
    standings = Standings([assignment], list({*rows, *partners}))
    context = {
        "set_group": SetGroup(None, course),
        "adjust": Adjust(None, course),
        "upload": GroupsUpload(),
        "flaws": (),
    }
    return page(
        request,
        "groups/all",
        400 if bound else 200,
        assignment=assignment,
        form=form,
        rows=rows,
        groups=len(grouped),
        alone=len(alone),
        standing_of=lambda student: standings.of(assignment, student),
        reasons=dict(assignment.adjustments.values_list("student", "reason")),
        **context | bound,
    )


def export(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    data = write_sheet(sheets.table(assignment))
    return download(data, f"{assignment.title} groups.csv", "text/csv; charset=utf-8")


def set_group(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    form = SetGroup(request.POST, assignment.course)
    if not form.is_valid():
        return overview(request, assignment, set_group=form)
    lineup = Lineup(form.cleaned_data["students"], form.cleaned_data["name"])
    return _change(request, assignment, [lineup])


def remove(request: CheckedRequest, assignment: Assignment, member_id: int) -> HttpResponse:
    student = get_object_or_404(assignment.course.members, pk=member_id)
    return _change(request, assignment, [Lineup([student])], separate="separate" in request.POST)


def upload(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    form = GroupsUpload(request.POST, request.FILES)
    if not form.is_valid():
        return overview(request, assignment, upload=form)
    file, encoding = form.cleaned_data["file"], form.cleaned_data["encoding"]
    try:
        lineups = sheets.read(assignment.course, file.read(), visible(file.name), encoding)
    except ProblemError as error:
        return overview(request, assignment, upload=form, flaws=error.flaws)
    return _preview(request, _plan(assignment, lineups, False), lineups, False)


def confirm(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    try:
        rows, separate, seen = signing.loads(
            request.POST.get("plan", ""), salt=_salt(assignment), max_age=24 * 3600
        )
        members = assignment.course.members.in_bulk()
        lineups = [Lineup([members[key] for key in keys], name) for name, keys in rows]
    except (signing.BadSignature, KeyError):
        raise Refusal(Message("groups.preview_expired")) from None
    return _change(request, assignment, lineups, separate=separate, seen=seen)


def adjust(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    form = Adjust(request.POST, assignment.course)
    if not form.is_valid():
        return overview(request, assignment, adjust=form)
    adjustments.adjust(request.member, assignment, **form.cleaned_data)
    messages.success(request, Message("web.saved"))
    return redirect("groups", assignment.pk)


def _plan(assignment: Assignment, lineups: Sequence[Lineup], separate: bool) -> Plan:
    if not assignment.has_groups:
        raise Refusal(Message("groups.no_groups"), status=409)
    return regrouping.plan(assignment, lineups, separate=separate)


def _change(
    request: CheckedRequest,
    assignment: Assignment,
    lineups: Sequence[Lineup],
    *,
    separate: bool = False,
    seen: str = "",
) -> HttpResponse:
    """`seen` is the digest of the preview that the instructor has agreed to."""
    form = Reason(request.POST if seen else None)
    with transaction.atomic():
        plan = _plan(regrouping.lock(assignment), lineups, separate)
        is_current = seen == _digest(plan)
        if not plan.obstacles and (not plan.touches_work or (is_current and form.is_valid())):
            reason = form.cleaned_data["reason"] if form.is_valid() else ""
            regrouping.apply(request.member, plan, reason)
            moved = [each.student for each in plan.changes.values() if each.moves]
            consent.drop_invitations(assignment, moved)
            messages.success(request, Message("groups.saved"))
            return redirect("groups", assignment.pk)
    if seen and not is_current:
        messages.warning(request, Message("groups.preview_changed"))
    return _preview(request, plan, lineups, separate, form)


def _preview(
    request: CheckedRequest,
    plan: Plan,
    lineups: Sequence[Lineup],
    separate: bool,
    form: Reason | None = None,
) -> HttpResponse:
    rows = [[lineup.name, [each.pk for each in lineup.students]] for lineup in lineups]
    payload = [rows, separate, _digest(plan)]
    changes = sorted(plan.changes.values(), key=lambda each: each.before.total == each.after.total)
    return page(
        request,
        "groups/preview",
        409 if plan.obstacles else 200,
        assignment=plan.assignment,
        plan=plan,
        changes=changes,
        grades_changed=sum(each.before.total != each.after.total for each in changes),
        signed=signing.dumps(payload, salt=_salt(plan.assignment), compress=True),
        form=form or Reason(),
    )


def _digest(plan: Plan) -> str:
    effects = [
        (key, each.before.total, each.after.total, [attempt.id for attempt in each.after.attempts])
        for key, each in sorted(plan.changes.items())
    ]
    return digest(repr(effects))


def _salt(assignment: Assignment) -> str:
    return f"groups/{assignment.pk}"
