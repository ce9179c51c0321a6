"""Makes the world agree with the database. Every worker runs one, and any number may."""

import logging
import time
from datetime import timedelta

from django.db import connection
from django.db.models.functions import Now
from redis import RedisError
from rq import Queue

from judge.course.queue import leases, tickets
from judge.course.queue.database import UNAVAILABLE
from judge.course.queue.models import Worker
from judge.sandbox.choose import reap

log = logging.getLogger(__name__)

_GRACE_SECONDS = 8
"""After an outage of the database everyone looks dead, so they get time to say otherwise."""
_REAP_SECONDS = 60
_REMEMBER_WORKERS = timedelta(days=1)


class Reconciler:
    def __init__(self, worker: str, queue: Queue | None) -> None:
        self._worker = worker
        self._queue = queue
        self._in_touch_since = time.monotonic()
        self._reap_at = time.monotonic()

    def reconcile(self) -> None:
        try:
            in_touch = time.monotonic() - self._in_touch_since > _GRACE_SECONDS
            if leases.known_jobs().abandoned().exists() and in_touch:
                leases.take_back(leases.known_jobs().abandoned())
            if self._queue is not None:
                replace_lost_tickets(self._queue)
            if in_touch and time.monotonic() >= self._reap_at:
                self._reap_at = time.monotonic() + _REAP_SECONDS
                self._reap()
        except UNAVAILABLE:
            self._in_touch_since = time.monotonic()
            connection.close()

    def _reap(self) -> None:
        """Only a worker beside the same engine can remove a dead one's containers, so all try.
        A process that replaced a dead one has its name. Other sites' containers are not ours."""
        for name in {self._worker, *Worker.objects.silent().values_list("name", flat=True)}:
            reap(name)
        Worker.objects.filter(seen_at__lt=Now() - _REMEMBER_WORKERS).delete()


def replace_lost_tickets(queue: Queue) -> None:
    due = list(leases.known_jobs().due().values_list("pk", flat=True)[: tickets.MOST_TICKETS])
    try:
        if due and (lacking := due[queue.count :]):
            tickets.post(queue, lacking)
    except RedisError as error:
        log.debug("No tickets were posted: %s", error)  # the worker itself reports the outage
