"""Gathers evidence from a solver that has no trace line, by watching it run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge.audit.evidence import Observation
from judge.audit.model.packed import packed_model
from judge.audit.trace.recovery import Recovered, Recovery
from judge.audit.verdicts import Requirements, audit
from judge.core.instance import Instance
from judge.core.probes import Probe
from judge.core.terms import RuleVerdict
from judge.grading.calls import COSTLY
from judge.grading.probing import probe_runs, probe_seconds
from judge.problems.model import Task
from judge.sandbox.protocol import Run, Session, Watch

_SLOWDOWN = 3
"""Watching makes a solver several times slower, which must not count against it."""
_TIMED_STEPS = 2100
"""Enough for every placement of 8 queens, and for the timed maps."""


def watch_probes(
    session: Session, task: Task, probes: Sequence[Probe], timed: Sequence[Instance] = ()
) -> list[Observation] | None:
    """An observation for each instance, or None if the search cannot be followed beyond doubt.

    Timing runs unwatched, so the search on each `timed` instance is watched here: a
    solver that keeps another method for those is not followed.

    The solver is watched for changes to its assignment. Where that shows no search, or one that is
    partly a guess, it is watched again for its choices alone. Those are believed only if they prove
    every rule, since they leave out what its propagation did.

    It gives up at the first run that fails, so that at most one time limit is waited for. A limit
    that is passed on a large probe only ends the probes.
    """
    kept = None
    for choices_only in (False, True):
        recovery = Recovery(choices_only=choices_only)
        for run, observation in _watched_runs(session, task, probes, timed, choices_only):
            if run.status.failed:
                return kept
            recovery.add(observation, run.watched)
            if recovery.hopeless:
                break
        if recovered := recovery.best():
            verdicts = _unsure_verdicts(task, recovered)
            if verdicts <= {RuleVerdict.USED}:
                return recovered.observations
            if not choices_only and RuleVerdict.VIOLATED not in verdicts:
                kept = recovered.observations
    return kept


def _unsure_verdicts(task: Task, recovered: Recovered) -> set[RuleVerdict]:
    """Those of the required rules that watching may have got wrong."""
    unsure = recovered.unsure.intersection(task.requires)
    if not unsure:
        return set()
    findings = audit(Requirements(task.goal, task.requires), recovered.observations, seed=0).rules
    return {findings[rule].verdict for rule in unsure}


def _watched_runs(
    session: Session,
    task: Task,
    probes: Sequence[Probe],
    timed: Sequence[Instance],
    choices_only: bool,
) -> Iterator[tuple[Run, Observation]]:
    def watch(instance: Instance) -> Watch:
        givens = packed_model(instance).givens
        return Watch(instance.variables, instance.values, givens, choices_only)

    seconds = _SLOWDOWN * probe_seconds(task)
    large = {probe.instance for probe in probes if probe.large}
    for run, observation in probe_runs(session, task, probes, seconds, watch=watch):
        if observation.instance in large and run.status in COSTLY:
            break
        yield run, observation
    secret = [Probe(instance, _TIMED_STEPS) for instance in timed]
    for run, observation in probe_runs(session, task, secret, seconds, watch=watch):
        if run.status in COSTLY:
            break
        yield run, replace(observation, timed=True)
