"""Makes the world agree with the database. Every worker runs one, and any number may."""

import logging
import time
from datetime import datetime, timedelta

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
_REMEMBER_WORKERS = timedelta(days=7)


class Reconciler:
    def __init__(self, queue: Queue | None) -> None:
        self._queue = queue
        self._in_touch_since = time.monotonic()
        self._reaped: set[tuple[str, datetime]] = set()

    def reconcile(self) -> None:
        try:
            in_touch = time.monotonic() - self._in_touch_since > _GRACE_SECONDS
            if leases.known_jobs().abandoned().exists() and in_touch:
                leases.take_back(leases.known_jobs().abandoned())
            if self._queue is not None:
                replace_lost_tickets(self._queue)
            if in_touch:
                self._reap()
        except UNAVAILABLE:
            self._in_touch_since = time.monotonic()
            connection.close()

    def _reap(self) -> None:
        """Only a worker beside the same engine can remove a dead one's containers, so each tries
        once. Other sites' containers have other owners, and are never touched."""
        for name, seen_at in set(Worker.objects.silent().values_list("name", "seen_at")):
            if (name, seen_at) not in self._reaped:
                reap(name)
                self._reaped.add((name, seen_at))
                Worker.objects.filter(name=name, seen_at__lt=Now() - _REMEMBER_WORKERS).delete()


def replace_lost_tickets(queue: Queue) -> None:
    due = list(leases.known_jobs().due().values_list("pk", flat=True)[: tickets.MOST_TICKETS])
    try:
        if due and (lacking := due[queue.count :]):
            tickets.post(queue, lacking)
    except RedisError as error:
        log.debug("No tickets were posted: %s", error)  # the worker itself reports the outage
