"""What the site asks of the queue."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Max, Min, Q
from django.db.models.functions import Now

from judge.course.queue import tickets
from judge.course.queue.handlers import HANDLERS
from judge.course.queue.models import Job, State, Worker

log = logging.getLogger(__name__)

_RESET = (
    "label", "link", "scope", "owner", "background", "turn", "state",
    "queued_at", "due_at", "finished_at", "token", "worker", "failures", "cause",
)  # fmt: skip


@dataclass(frozen=True)
class Subject:
    id: int
    label: str = ""
    """For logs and the status page, such as "submission 12"."""
    link: str = ""
    """The path of its page."""


@dataclass(frozen=True)
class Progress:
    state: State
    place: int | None
    """While waiting: 1 is next."""
    failures: int
    cause: str
    """Why the last try failed. For staff only."""


def enqueue(
    kind: str,
    subject_id: int,
    *,
    owner: str,
    scope: str = "",
    label: str = "",
    link: str = "",
    background: bool = False,
) -> None:
    """Call this inside the transaction that stores the subject.

    Owners take turns, and background jobs run only when no other job is due. A subject that is
    queued again starts afresh: the outcome of a try that is under way is discarded.
    """
    subject = Subject(subject_id, label, link)
    enqueue_many(kind, [subject], owner=owner, scope=scope, background=background)


def enqueue_many(
    kind: str, subjects: Sequence[Subject], *, owner: str, scope: str = "", background: bool = False
) -> None:
    """As `enqueue`, in a few queries however many subjects there are."""
    jobs = [
        Job(
            kind=kind,
            subject_id=subject.id,
            label=subject.label or f"{kind} {subject.id}",
            link=subject.link,
            scope=scope,
            owner=owner,
            background=background,
            turn=turn,
            queued_at=Now(),
            due_at=Now(),
        )
        for turn, subject in enumerate(subjects, _next_turn(owner, background))
    ]
    Job.objects.bulk_create(
        jobs,
        batch_size=500,
        update_conflicts=True,
        unique_fields=("kind", "subject_id"),
        update_fields=_RESET,
    )
    transaction.on_commit(lambda: _announce(jobs), robust=True)


def _announce(jobs: Sequence[Job]) -> None:
    for job in jobs:
        log.info("%s: queued", job)
    tickets.post_soon([job.pk for job in jobs])


def _next_turn(owner: str, background: bool) -> int:
    """Fair queueing: a job joins the round now being served, unless its owner has had a turn in
    it. So an owner's twenty jobs spread over twenty rounds, and a newcomer joins the first."""
    jobs = Job.objects.filter(background=background)
    current = jobs.unfinished().aggregate(turn=Min("turn"))["turn"]
    if current is None:
        # Nobody waits, so nobody owes a turn.
        return int(jobs.filter(state=State.DONE).aggregate(turn=Max("turn", default=0))["turn"]) + 1
    last = jobs.filter(owner=owner).aggregate(turn=Max("turn", default=0))["turn"]
    return int(max(current, last + 1))


def progress(kind: str, subject_id: int) -> Progress | None:
    """None if the subject was never queued, or was cancelled."""
    job = Job.objects.filter(kind=kind, subject_id=subject_id).first()
    if job is None:
        return None
    place = None
    if job.state == State.WAITING:
        ahead = Q(background__lt=job.background) | Q(background=job.background) & (
            Q(turn__lt=job.turn) | Q(turn=job.turn, id__lt=job.pk)
        )
        place = Job.objects.waiting().filter(ahead).count() + 1
    return Progress(State(job.state), place, job.failures, job.cause)


def grading_is_possible() -> bool:
    """Some worker is alive and has a sandbox."""
    return Worker.objects.alive().exclude(sandbox="").exists()


@transaction.atomic
def retry(kind: str, subject_id: int) -> bool:
    """Give a failed job a new set of tries. False if it has not failed."""
    failed = Job.objects.filter(kind=kind, subject_id=subject_id, state=State.FAILED)
    job = failed.select_for_update().first()
    if job is None:
        return False
    HANDLERS[kind].reopen(subject_id)
    subject = Subject(subject_id, job.label, job.link)
    enqueue_many(kind, [subject], owner=job.owner, scope=job.scope, background=job.background)
    return True


def cancel(kind: str, subject_ids: Iterable[int]) -> None:
    """Forget these jobs. Once this commits, nothing more is stored for them."""
    Job.objects.filter(kind=kind, subject_id__in=subject_ids).delete()
