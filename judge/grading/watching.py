"""Gathers evidence from a solver that has no trace line, by watching it run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge.audit.evidence import Attempt, Probe
from judge.audit.recovery import Recovery
from judge.audit.verdicts import audit
from judge.core.terms import RuleVerdict
from judge.grading.calls import COSTLY
from judge.grading.probing import probe_runs, probe_seconds
from judge.problems.instances import BoardInstance, Instance
from judge.problems.model import Task
from judge.sandbox.protocol import Run, Session

_SLOWDOWN = 3
"""Watching makes a solver several times slower, which must not count against it."""
_TIMED_STEPS = 200
_SMALL_BOARD = 8


def watch_probes(
    session: Session, task: Task, probes: Sequence[Probe], timed: Sequence[Instance] = ()
) -> list[Attempt] | None:
    """An attempt for each instance, or None if the search cannot be followed beyond doubt.

    Timing runs unwatched, so the start of the search on each `timed` instance is watched here: a
    solver that keeps another method for those is not followed.

    It gives up at the first run that fails or cannot be followed, so that at most one time limit
    is waited for. A limit that is passed on a large board only ends the probes.
    """
    recovery = Recovery()
    for run, attempt in _watched_runs(session, task, probes, timed):
        if run.status.failed:
            return None
        recovery.add(attempt, run.watched)
        if recovery.hopeless:
            return None
    recovered = recovery.best()
    if recovered is None:
        return None
    if unsure := recovered.unsure.intersection(task.requires):
        findings = audit(task, recovered.attempts, seed=0).rules
        if any(findings[rule].verdict is RuleVerdict.VIOLATED for rule in unsure):
            return None
    return recovered.attempts


def _watched_runs(
    session: Session, task: Task, probes: Sequence[Probe], timed: Sequence[Instance]
) -> Iterator[tuple[Run, Attempt]]:
    seconds = _SLOWDOWN * probe_seconds(task)
    for run, attempt in probe_runs(session, task, probes, seconds, watch=True):
        # The large boards are beyond a slow but right solver, with or without a trace line.
        large = isinstance(attempt.instance, BoardInstance) and attempt.instance.n > _SMALL_BOARD
        if large and run.status in COSTLY:
            break
        yield run, attempt
    secret = [Probe(instance, _TIMED_STEPS) for instance in timed]
    for run, attempt in probe_runs(session, task, secret, seconds, watch=True):
        yield run, replace(attempt, timed=True)
