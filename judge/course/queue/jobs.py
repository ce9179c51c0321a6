"""What the site asks of the queue."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Case, Exists, F, Func, IntegerField, OuterRef, Q, Subquery, When
from django.db.models.functions import Coalesce, Greatest, Now

from judge.course.queue import tickets
from judge.course.queue.handlers import HANDLERS, SERVICES
from judge.course.queue.models import Job, JobQuerySet, State, Worker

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
    first: Any = _next_turn(owner, background)
    if len(subjects) > 1:
        # Worked out once, or each row could see those inserted before it.
        first = Job.objects.values_list(first, flat=True).first() or 1
    jobs = [
        Job(
            kind=kind,
            subject_id=subject.id,
            label=subject.label or f"{kind} {subject.id}",
            link=subject.link,
            scope=scope,
            owner=owner,
            background=background,
            turn=first + later,
            queued_at=Now(),
            due_at=Now(),
        )
        for later, subject in enumerate(subjects)
    ]
    Job.objects.bulk_create(
        jobs,
        batch_size=500,
        update_conflicts=True,
        unique_fields=("kind", "subject_id"),
        update_fields=_RESET,
    )
    transaction.on_commit(lambda: _announce(jobs), robust=True)


def enqueue_services(kind: str, subjects: Sequence[Subject], *, scope: str = "") -> None:
    """They have workers' threads of their own, so they take no place in the line for grading."""
    enqueue_many(kind, subjects, owner=f"{kind}-{scope}", scope=scope, background=True)


def _announce(jobs: Sequence[Job]) -> None:
    for job in jobs:
        log.info("%s: queued", job)
    if for_graders := [job.pk for job in jobs if job.kind not in SERVICES]:
        tickets.post_soon(for_graders)


def _in_line() -> JobQuerySet:
    return Job.objects.exclude(kind__in=SERVICES)


def _next_turn(owner: str, background: bool) -> Case:
    """Fair queueing: a job joins the round now being served, unless its owner has had a turn in
    it. So an owner's twenty jobs spread over twenty rounds, and a newcomer joins the first."""
    turns = _in_line().filter(background=background).values("turn")
    unfinished = turns.filter(state__in=(State.WAITING, State.RUNNING))
    current = Subquery(unfinished.order_by("turn")[:1])
    after_own, after_done = (
        Coalesce(Subquery(each.order_by("-turn")[:1]), 0) + 1
        for each in (turns.filter(owner=owner), turns.filter(state=State.DONE))
    )
    # If nobody waits, nobody owes a turn.
    return Case(When(Exists(unfinished), then=Greatest(current, after_own)), default=after_done)


def progress(kind: str, subject_id: int) -> Progress | None:
    """None if the subject was never queued, or was cancelled."""
    background, turn = OuterRef("background"), OuterRef("turn")
    ahead = Q(background__lt=background) | Q(background=background) & (
        Q(turn__lt=turn) | Q(turn=turn, id__lt=OuterRef("id"))
    )
    count = Func(F("id"), function="COUNT", output_field=IntegerField())
    jobs = Job.objects.filter(kind=kind, subject_id=subject_id).annotate(
        ahead=Subquery(_in_line().waiting().filter(ahead).order_by().values_list(count))
    )
    if (found := jobs.values_list("state", "ahead", "failures", "cause").first()) is None:
        return None
    state, before, failures, cause = found
    return Progress(State(state), before + 1 if state == State.WAITING else None, failures, cause)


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
    if kind in HANDLERS:
        HANDLERS[kind].reopen(subject_id)
    subject = Subject(subject_id, job.label, job.link)
    enqueue_many(kind, [subject], owner=job.owner, scope=job.scope, background=job.background)
    return True


def cancel(kind: str, subject_ids: Iterable[int]) -> None:
    """Forget these jobs. Once this commits, nothing more is stored for them."""
    Job.objects.filter(kind=kind, subject_id__in=subject_ids).delete()
