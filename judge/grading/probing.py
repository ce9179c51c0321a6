"""Gathers the evidence for the audit by running the solver on the probes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge.audit.evidence import Attempt, Probe
from judge.core.terms import Goal
from judge.grading.calls import COSTLY, attempt_of, call_for
from judge.problems.instances import Instance
from judge.problems.model import Limits, Task
from judge.sandbox.protocol import Run, Session, Status

# A solver that makes the same search on this many repeats, and never another, is not random.
_IDLE_REPEATS = 3


def run_probes(
    session: Session, task: Task, probes: Sequence[Probe], *, patience: int
) -> list[Attempt]:
    """Stops after `patience` costly failures, so an endless loop is not paid for each time."""
    attempts = []
    for run, attempt in probe_runs(session, task, probes, probe_seconds(task)):
        attempts.append(attempt)
        patience -= run.status in COSTLY
        if not patience or run.status is Status.LOAD_ERROR:
            break
    return attempts


def probe_seconds(task: Task) -> float:
    """A tight limit is meant for the cases: a slow search must still be able to show its rules."""
    return max(task.limits.cpu_seconds, Limits.cpu_seconds)


def probe_runs(
    session: Session, task: Task, probes: Sequence[Probe], seconds: float, *, watch: bool = False
) -> Iterator[tuple[Run, Attempt]]:
    """Without the repeats that show nothing new, and up to the first failure on an extra probe."""
    first: dict[Instance, object] = {}
    idle, is_random = 0, False
    for probe in probes:
        if probe.random_seed and idle >= _IDLE_REPEATS and not is_random:
            continue
        call = call_for(task, probe.instance, seconds, probe.max_events)
        domains = dict.fromkeys(probe.instance.variables, probe.instance.values) if watch else None
        run = session.run(replace(call, cut_off=True, watch=domains, random_seed=probe.random_seed))
        search = run.events, run.watched, run.answer
        if first.setdefault(probe.instance, search) == search and probe.random_seed:
            idle += 1
            continue
        is_random |= bool(probe.random_seed)
        if probe.extra and run.status is Status.RETURNED and task.goal is not Goal.ONE:
            run = replace(run, status=Status.CUT_OFF)  # Its solutions are too many to list.
        attempt = replace(attempt_of(run, task, probe.instance), random_seed=probe.random_seed)
        wrong = attempt.marking and attempt.marking.mistake
        if probe.extra and (wrong or run.status.failed):
            return
        yield run, attempt
