"""Gathers evidence from a solver that has no trace line, by watching it run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge.audit.evidence import Observation
from judge.audit.trace.recovery import Recovered, Recovery
from judge.audit.verdicts import Requirements, audit
from judge.core.instance import Instance
from judge.core.probes import Probe
from judge.core.terms import Rule, RuleVerdict
from judge.grading.calls import COSTLY
from judge.grading.probing import probe_runs, probe_seconds
from judge.kinds.expected import model_of
from judge.problems.model import Task
from judge.sandbox.protocol import Run, Session, Watch

_SLOWDOWN = 3
"""Watching adds time to each step, which must not count against it."""
_TIMED_STEPS = 2100
"""Enough for every placement of 8 queens, and for the timed maps."""


def watch_probes(
    session: Session, task: Task, probes: Sequence[Probe], timed: Sequence[Instance] = ()
) -> list[Observation] | None:
    """An observation for each instance, or None if the search cannot be followed beyond doubt.

    Timing runs unwatched, so the search on each `timed` instance is watched here: a
    solver that keeps another method for those is not followed.

    It gives up at the first run that fails, so that at most one time limit is waited for. A limit
    that is passed on a large probe only ends the probes.
    """
    recovery = Recovery()
    for run, observation in _watched_runs(session, task, probes, timed, recovery):
        # It has a trace line after all, if propagation alone solved the cases.
        if run.status.failed or run.tries:
            return None
        recovery.add(observation, run.watched)
        if recovery.hopeless:
            return None
    return _believed(task, recovery.best())


def _believed(task: Task, readings: Sequence[Recovered]) -> list[Observation] | None:
    """The first reading of which no verdict could be an artefact of watching.

    A guess may prove rules, but never break one. A violation that a step of propagation could have
    made counts only if it is still there with no such step.
    """
    kept = None
    for reading in readings:
        observations = reading.observations
        if reading.guessed:
            verdicts = set(_verdicts(task, observations).values())
            if RuleVerdict.VIOLATED in verdicts:
                break  # A worse guess must not acquit it.
            if verdicts <= {RuleVerdict.USED}:
                return observations
            kept = kept or observations
            continue
        doubted = reading.unsure.intersection(task.requires)
        if doubted:
            doubted &= _violated(task, observations)
        if doubted:
            doubted -= _violated(task, reading.without_forced_moves())
        if not doubted:
            fuller = [each.observations for each in readings if each.guessed and each.choices_only]
            return _more_telling(task, observations, fuller[0]) if fuller else observations
        kept = kept or [replace(each, doubted=doubted) for each in observations]
    return kept


def _more_telling(
    task: Task, sure: list[Observation], fuller: list[Observation]
) -> list[Observation]:
    """Strong inference refutes most tries at once, and only a guess shows those dead ends.

    The guess is taken if it changes no verdict except from `unproven` to `used`.
    """
    before = _verdicts(task, sure)
    if RuleVerdict.UNPROVEN not in before.values():
        return sure
    after = _verdicts(task, fuller)
    changes = {(before[rule], after[rule]) for rule in before if before[rule] is not after[rule]}
    return fuller if changes == {(RuleVerdict.UNPROVEN, RuleVerdict.USED)} else sure


def _verdicts(task: Task, observations: Sequence[Observation]) -> dict[Rule, RuleVerdict]:
    findings = audit(Requirements(task.goal, task.requires), observations, seed=0).rules
    return {rule: finding.verdict for rule, finding in findings.items()}


def _violated(task: Task, observations: Sequence[Observation]) -> set[Rule]:
    verdicts = _verdicts(task, observations)
    return {rule for rule in verdicts if verdicts[rule] is RuleVerdict.VIOLATED}


def _watched_runs(
    session: Session,
    task: Task,
    probes: Sequence[Probe],
    timed: Sequence[Instance],
    recovery: Recovery,
) -> Iterator[tuple[Run, Observation]]:
    def watch(instance: Instance) -> Watch:
        model = model_of(instance)
        domains = model.domains if len(set(map(tuple, model.domains))) > 1 else ()
        return Watch(instance.variables, instance.values, model.givens, domains, recovery.readings)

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
