"""What staff see of a course's link: its roster, and the grades that are not yet sent."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from judge.core.messages import Message
from judge.course.courses import log
from judge.course.grades.gradebook import assignments_of, out_of
from judge.course.lti import changes, claims
from judge.course.models import Course, LinkedCourse, Score
from judge.course.queue import jobs
from judge.course.web.access import CheckedRequest
from judge.course.web.pages import page, paged
from judge.course.web.refusals import Refusal


def show(request: CheckedRequest, course: Course) -> HttpResponse:
    linked = _linked(course)
    columns = linked.line_items.values("assignment").annotate(
        count=Count("scores", filter=Q(scores__sent=True))
    )
    unsent = changes.unsent(linked).select_related("enrolment__member", "line_item__assignment")
    progress = {kind: jobs.progress(kind, linked.pk) for kind in (changes.ROSTER, changes.SCORES)}
    return page(
        request,
        "lti/course",
        linked=linked,
        takes_scores=claims.SCORE_SCOPE in linked.scopes,
        assignments=assignments_of(course),
        sent={each["assignment"]: each["count"] for each in columns},
        scaled=[
            each
            for each in linked.line_items.exclude(maximum=None).select_related("assignment")
            if each.maximum != out_of(each.assignment)
        ],
        rows=paged(request, unsent.order_by("-refusals", "id")),
        faults={kind: job.cause if job else "" for kind, job in progress.items()},
        expected=list(linked.enrolments.filter(member=None).order_by("name")),
        outsiders=list(course.students().filter(enrolments=None)),
        workers=jobs.grading_is_possible(),
    )


@transaction.atomic
def act(request: CheckedRequest, course: Course) -> HttpResponse:
    linked = _linked(course)
    if "unlink" in request.POST:
        for kind in (changes.ROSTER, changes.SCORES):
            jobs.cancel(kind, [linked.pk])
        linked.delete()
        log.people(request.member, Message("lti.unlinked"))
        return redirect("course", course.pk)
    if "roster" in request.POST:
        changes.queue(changes.ROSTER, linked)
    else:
        scores = Score.objects.filter(line_item__linked_course=linked)
        again = scores if "all" in request.POST else scores.filter(sent=False)
        again.update(sent=False, refusals=0, due_at=timezone.now())
        changes.queue(changes.SCORES, linked)
    messages.success(request, Message("lti.queued"))
    return redirect("linked-course", course.pk)


def _linked(course: Course) -> LinkedCourse:
    linked = LinkedCourse.objects.filter(course=course).select_related("platform").first()
    if linked is None:
        raise Refusal(Message("lti.has_no_link"), status=409)
    return linked
