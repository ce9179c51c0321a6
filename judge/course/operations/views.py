"""The status page and the health route."""

from datetime import datetime, timedelta

from django.contrib import messages
from django.db import DatabaseError, InterfaceError
from django.db.models.functions import Now
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from judge.core.messages import Message
from judge.course.models import Role
from judge.course.operations.status import current_status, disk_concerns
from judge.course.queue import jobs
from judge.course.queue.leases import MOST_TRIES
from judge.course.queue.models import Fault, Job, JobQuerySet, State, Worker
from judge.course.web.access import CheckedRequest

_MOST_ROWS = 20


def health(_request: CheckedRequest) -> HttpResponse:
    """200 whenever a submission would be taken, so that a proxy keeps sending them."""
    try:
        status = current_status()
    except (DatabaseError, InterfaceError):
        return JsonResponse(
            {"status": "down", "concerns": ["database", *disk_concerns()]}, status=503
        )
    down = "data_disk_full" in status.concerns
    return JsonResponse(
        {
            "status": "down" if down else "degraded" if status.concerns else "ok",
            "concerns": status.concerns,
            "waiting": status.waiting,
            "longest_wait_seconds": round(status.longest_wait.total_seconds()),
        },
        status=503 if down else 200,
    )


def status_page(request: CheckedRequest) -> HttpResponse:
    own = _own_jobs(request)
    stopped = own.filter(state=State.FAILED)
    faults = Fault.objects.filter(job__in=own, at__gt=Now() - timedelta(days=7))
    status = current_status()
    context = {
        "status": status,
        "concerns": {name: Message(f"operations.concern_{name}") for name in status.concerns},
        "workers": Worker.objects.alive().order_by("name"),
        "silent": Worker.objects.silent().filter(seen_at__gt=Now() - timedelta(hours=1)),
        "busy": set(Job.objects.filter(state=State.RUNNING).values_list("worker", flat=True)),
        "stopped": stopped.order_by("-finished_at")[:_MOST_ROWS],
        "stopped_count": stopped.count(),
        "faults": faults.select_related("job").order_by("-id")[:_MOST_ROWS],
        "most_tries": MOST_TRIES,
        "duration": _duration,
        "ago": _ago,
    }
    return render(request, "course/operations/status.html", context)


def retry(request: CheckedRequest) -> HttpResponse:
    """The field `job` is an id, or `all`."""
    chosen = request.POST.get("job")
    stopped = _own_jobs(request).filter(state=State.FAILED).order_by("id")
    retried = sum(
        jobs.retry(job.kind, job.subject_id) for job in stopped if chosen in ("all", str(job.pk))
    )
    if retried:
        messages.success(request, Message("operations.retried", count=retried))
    else:
        messages.info(request, Message("operations.nothing_to_retry"))
    return redirect("status")


def _own_jobs(request: CheckedRequest) -> JobQuerySet:
    memberships = request.user.places().exclude(role=Role.STUDENT)
    return Job.objects.filter(scope__in=[str(each.course_id) for each in memberships])


def _duration(length: timedelta) -> Message:
    seconds = max(0, round(length.total_seconds()))
    units = {"operations.days": 24 * 3600, "operations.hours": 3600, "operations.minutes": 60}
    for code, size in units.items():
        if seconds >= 2 * size:
            return Message(code, count=seconds // size)
    return Message("operations.seconds", count=seconds)


def _ago(moment: datetime) -> Message:
    return Message("operations.ago", duration=_duration(timezone.now() - moment))
