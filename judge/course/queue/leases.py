"""Every change of a job's state by a worker.

A claim gives the job a new token and a lease. Each later step matches on that token, so a worker
that was presumed dead, and has lost the job, changes nothing.
"""

import logging
import uuid
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models.functions import Now

from judge.core.messages import Message
from judge.course.queue.handlers import HANDLERS, SERVICES
from judge.course.queue.models import LEASE, Fault, Job, JobQuerySet, State

log = logging.getLogger(__name__)

RETRY_DELAYS_SECONDS = (0, 2, 10, 30)
MOST_TRIES = len(RETRY_DELAYS_SECONDS) + 1
SERVICE_DELAYS_SECONDS = (2, 5, 15, 30, 60, 120, 300, 600, 1800, *[3600] * 23)
_LONGEST_CAUSE = 2000


def known_jobs() -> JobQuerySet:
    """Jobs of a kind that only a later release knows are left for its workers."""
    return Job.objects.filter(kind__in=[*HANDLERS, *SERVICES])


def sandbox_jobs() -> JobQuerySet:
    return Job.objects.filter(kind__in=HANDLERS)


def claim(worker: str, kinds: Collection[str] = HANDLERS) -> Job | None:
    """Take the fairest job that is due."""
    while job := Job.objects.filter(kind__in=kinds).due().first():
        token = uuid.uuid4()
        # If another worker was faster, this matches nothing.
        Job.objects.due().filter(pk=job.pk).update(
            state=State.RUNNING, token=token, worker=worker, due_at=Now() + LEASE
        )
        if claimed := Job.objects.filter(pk=job.pk, token=token).first():
            log.info("%s: started", claimed)
            return claimed
    return None


def renew(job: Job) -> None:
    _held(job).update(due_at=Now() + LEASE)


def finish(job: Job, outcome: str) -> bool:
    """Store the outcome, unless the job has gone to someone else."""
    with transaction.atomic():
        held = _held(job).update(state=State.DONE, token=None, finished_at=Now(), cause="")
        if held and job.kind in HANDLERS:
            HANDLERS[job.kind].store(job.subject_id, outcome)
    log.info("%s: %s", job, "done" if held else "no longer ours, so this outcome is dropped")
    return bool(held)


@transaction.atomic
def hand_back(job: Job, cause: str = "") -> None:
    """End a try that does not count: the worker is stopping, or the fault is not the job's."""
    if _held(job).update(state=State.WAITING, token=None, due_at=Now()):
        log.warning("%s: handed back. %s", job, cause or "The worker is stopping.")
        if cause:
            Fault.objects.create(job=job, worker=job.worker, cause=_storable(cause))


@transaction.atomic
def fail(job: Job, cause: str) -> None:
    """End a try that counts. The job keeps its turn, and after a few tries it stops."""
    delays: tuple[int, ...] = RETRY_DELAYS_SECONDS
    if job.kind in SERVICES:
        delays = SERVICE_DELAYS_SECONDS
    most_tries = len(delays) + 1
    cause = _storable(cause)
    failures = job.failures + 1
    if failures < most_tries:
        delay = timedelta(seconds=delays[job.failures])
        then = {"state": State.WAITING, "due_at": Now() + delay}
    else:
        then = {"state": State.FAILED, "finished_at": Now()}
    if not _held(job).update(token=None, failures=failures, cause=cause, **then):
        return
    log.error("%s: try %d of %d failed. %s", job, failures, most_tries, cause)
    Fault.objects.create(job=job, worker=job.worker, cause=cause)
    if failures >= most_tries and job.kind in HANDLERS:
        _give_up(job, cause)


@transaction.atomic
def take_back(jobs: JobQuerySet) -> None:
    """End the tries of workers that died. They count, since the job may be what killed them."""
    # A locked job is being stored at this moment.
    for job in jobs.select_for_update(skip_locked=True):
        fail(job, Message("operations.worker_died", worker=job.worker))


def _held(job: Job) -> JobQuerySet:
    return Job.objects.filter(pk=job.pk, state=State.RUNNING, token=job.token)


def _give_up(job: Job, cause: str) -> None:
    try:
        with transaction.atomic():
            HANDLERS[job.kind].give_up(job.subject_id, cause)
    except Exception:
        # Whatever broke the job may break this too, and the job must stop all the same.
        log.exception("%s: the site could not record the failure", job)


def _storable(cause: str) -> str:
    """PostgreSQL takes neither NUL nor a lone surrogate."""
    text = cause[:_LONGEST_CAUSE].replace("\0", "\\0")
    return text.encode(errors="backslashreplace").decode()
