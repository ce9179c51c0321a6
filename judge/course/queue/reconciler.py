"""Cleans up after failures: dead workers' jobs and containers, and tickets that Redis lost.

Every worker does this, and it is safe for several to do it at once.
"""

import logging
import time
from collections.abc import Callable
from datetime import timedelta

from django.db import connection
from django.db.models.functions import Now
from redis import RedisError
from rq import Queue

from judge.course.queue import leases, tickets
from judge.course.queue.database import UNAVAILABLE
from judge.course.queue.handlers import CHORES
from judge.course.queue.models import Worker
from judge.sandbox.choose import reap

log = logging.getLogger(__name__)

_GRACE_SECONDS = 8
"""After an outage of the database everyone looks dead, so they get time to say otherwise."""
_REAP_SECONDS = 60
_REMEMBER_WORKERS = timedelta(days=1)


class Reconciler:
    def __init__(self, worker: str, queue: Queue | None, uses_docker: Callable[[], bool]) -> None:
        self._uses_docker = uses_docker
        self._worker = worker
        self._queue = queue
        self._connected_since = time.monotonic()
        self._reap_at = time.monotonic()

    def reconcile(self) -> None:
        try:
            past_grace = time.monotonic() - self._connected_since > _GRACE_SECONDS
            if leases.known_jobs().abandoned().exists() and past_grace:
                leases.take_back(leases.known_jobs().abandoned())
            if self._queue is not None:
                replace_lost_tickets(self._queue)
            if past_grace and time.monotonic() >= self._reap_at:
                self._reap_at = time.monotonic() + _REAP_SECONDS
                for chore in (self._reap, *CHORES):
                    chore()
        except UNAVAILABLE:
            self._connected_since = time.monotonic()
            connection.close()

    def _reap(self) -> None:
        """Only a worker beside the same engine can remove a dead one's containers, so all try.
        A process that replaced a dead one has its name. Other sites' containers are not ours."""
        if self._uses_docker():
            for name in {self._worker, *Worker.objects.silent().values_list("name", flat=True)}:
                reap(name)
        Worker.objects.filter(seen_at__lt=Now() - _REMEMBER_WORKERS).delete()


def replace_lost_tickets(queue: Queue) -> None:
    due = list(leases.sandbox_jobs().due().values_list("pk", flat=True)[: tickets.MOST_TICKETS])
    try:
        if due and (without_ticket := due[queue.count :]):
            tickets.post(queue, without_ticket)
    except RedisError as error:
        log.debug("No tickets were posted: %s", error)  # the worker itself reports the outage
