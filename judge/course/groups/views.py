"""A student's page about their group."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from judge.core.messages import Message
from judge.course.grades.standings import standing
from judge.course.groups import consent, sharing
from judge.course.groups.forms import Invite
from judge.course.models import Assignment, LogEntry
from judge.course.web.access import CheckedRequest
from judge.course.web.pages import page, refusals_into, status_of

_MOST_SHOWN = 10


def show(
    request: CheckedRequest, assignment: Assignment, form: Invite | None = None
) -> HttpResponse:
    member, form = request.member, form or Invite()
    own = standing(assignment, member)
    invitations = assignment.invitations.select_related("sender", "recipient__user").order_by("id")
    received = invitations.filter(recipient=member)[:_MOST_SHOWN]
    history = LogEntry.objects.filter(
        kind=LogEntry.Kind.GROUP, assignment=assignment, student=member
    )
    return page(
        request,
        "groups/own",
        status_of(form),
        assignment=assignment,
        standing=own,
        form=form,
        fixed=consent.why_fixed(assignment, member, own),
        no_leaving=consent.why_no_leaving(assignment, member, own),
        received=[(each, consent.plan_of(assignment, each)) for each in received],
        sent=list(invitations.filter(sender__in=sharing.with_partners(assignment, member))),
        history=list(history.select_related("actor").order_by("-id")[:_MOST_SHOWN]),
    )


def invite(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    form = Invite(request.POST)
    if form.is_valid():
        with refusals_into(form):
            consent.invite(assignment, request.member, form.cleaned_data["username"])
            messages.success(request, Message("groups.invited"))
            return redirect("group", assignment.pk)
    return show(request, assignment, form)


def answer(request: CheckedRequest, assignment: Assignment, invitation_id: int) -> HttpResponse:
    if "accept" in request.POST:
        consent.accept(assignment, request.member, invitation_id)
        messages.success(request, Message("groups.joined"))
    else:
        consent.decline(assignment, request.member, invitation_id)
    return redirect("group", assignment.pk)


def leave(request: CheckedRequest, assignment: Assignment) -> HttpResponse:
    consent.leave(assignment, request.member)
    return redirect("group", assignment.pk)
