"""Gathers evidence from a solver that has no trace line, by watching it run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge.audit.evidence import Observation
from judge.audit.trace.recovery import Recovery
from judge.audit.verdicts import Requirements, audit
from judge.core.instance import Instance
from judge.core.probes import Probe
from judge.core.terms import RuleVerdict
from judge.grading.calls import COSTLY
from judge.grading.probing import probe_runs, probe_seconds
from judge.problems.model import Task
from judge.sandbox.protocol import Run, Session

_SLOWDOWN = 3
"""Watching makes a solver several times slower, which must not count against it."""
_TIMED_STEPS = 200


def watch_probes(
    session: Session, task: Task, probes: Sequence[Probe], timed: Sequence[Instance] = ()
) -> list[Observation] | None:
    """An observation for each instance, or None if the search cannot be followed beyond doubt.

    Timing runs unwatched, so the start of the search on each `timed` instance is watched here: a
    solver that keeps another method for those is not followed.

    It gives up at the first run that fails or cannot be followed, so that at most one time limit
    is waited for. A limit that is passed on a large probe only ends the probes.
    """
    recovery = Recovery()
    for run, observation in _watched_runs(session, task, probes, timed):
        if run.status.failed:
            return None
        recovery.add(observation, run.watched)
        if recovery.hopeless:
            return None
    recovered = recovery.best()
    if recovered is None:
        return None
    if unsure := recovered.unsure.intersection(task.requires):
        findings = audit(
            Requirements(task.goal, task.requires), recovered.observations, seed=0
        ).rules
        if any(findings[rule].verdict is RuleVerdict.VIOLATED for rule in unsure):
            return None
    return recovered.observations


def _watched_runs(
    session: Session, task: Task, probes: Sequence[Probe], timed: Sequence[Instance]
) -> Iterator[tuple[Run, Observation]]:
    seconds = _SLOWDOWN * probe_seconds(task)
    large = {probe.instance for probe in probes if probe.large}
    for run, observation in probe_runs(session, task, probes, seconds, watch=True):
        if observation.instance in large and run.status in COSTLY:
            break
        yield run, observation
    secret = [Probe(instance, _TIMED_STEPS) for instance in timed]
    for run, observation in probe_runs(session, task, secret, seconds, watch=True):
        yield run, replace(observation, timed=True)
