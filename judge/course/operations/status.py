"""How the queue is doing. These figures are of the whole site, and name no course or student."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Min, Q
from django.db.models.functions import Now
from django.utils import timezone
from redis import RedisError

from judge.course import disks
from judge.course.queue import tickets
from judge.course.queue.jobs import grading_is_possible
from judge.course.queue.models import Job, State

_LONG_WAIT = timedelta(minutes=10)


@dataclass(frozen=True)
class Status:
    waiting: int
    waiting_in_background: int
    running: int
    done_in_last_hour: int
    longest_wait: timedelta
    """Of the unfinished jobs that are not in the background."""
    concerns: tuple[str, ...]
    """Public names, as `/health` gives them."""


def current_status() -> Status:
    waiting = Q(state=State.WAITING)
    figures = Job.objects.unfinished().aggregate(
        waiting=Count("pk", filter=waiting & Q(background=False)),
        waiting_in_background=Count("pk", filter=waiting & Q(background=True)),
        running=Count("pk", filter=Q(state=State.RUNNING)),
        oldest=Min("queued_at", filter=Q(background=False)),
    )
    oldest = figures.pop("oldest")
    longest_wait = max(timezone.now() - oldest, timedelta()) if oldest else timedelta()
    recent = Job.objects.filter(finished_at__gt=Now() - timedelta(hours=1), state=State.DONE)
    # Not for ever: staff may have settled it by hand.
    stopped = Job.objects.filter(finished_at__gt=Now() - timedelta(days=1), state=State.FAILED)
    concerns = {
        "no_worker": not grading_is_possible(),
        "redis": not _redis_answers(),
        "long_wait": longest_wait > _LONG_WAIT,
        "stopped_jobs": stopped.exists(),
    }
    return Status(
        **figures,
        done_in_last_hour=recent.count(),
        longest_wait=longest_wait,
        concerns=(*disk_concerns(), *(name for name, holds in concerns.items() if holds)),
    )


def disk_concerns() -> list[str]:
    return [f"{folder}_disk_{shortage}" for folder, shortage in disks.shortages().items()]


def _redis_answers() -> bool:
    url = tickets.redis_url()
    try:
        return not url or bool(tickets.shared_queue(url).connection.ping())
    except RedisError:
        return False
