"""Gathers evidence from a solver that has no trace line, by watching it run."""

from collections.abc import Sequence
from dataclasses import replace

from judge.audit.evidence import Attempt, Probe
from judge.audit.recovery import Recovery
from judge.audit.verdicts import audit
from judge.grading.calls import attempt_of, call_for
from judge.problems.instances import Instance
from judge.problems.model import Limits, Task
from judge.problems.terms import RuleVerdict
from judge.sandbox.protocol import Session, Status

_SLOWDOWN = 3
"""Watching makes a solver several times slower, which must not count against it."""
_TIMED_STEPS = 200


def watch_probes(
    session: Session, task: Task, probes: Sequence[Probe], timed: Sequence[Instance] = ()
) -> list[Attempt] | None:
    """An attempt for each instance, or None if the search cannot be followed beyond doubt.

    Timing runs unwatched, so the start of the search on each `timed` instance is watched here: a
    solver that keeps another method for those is not followed.

    It gives up at the first run that fails or cannot be followed, so that at most one time limit
    is waited for.
    """
    cpu_seconds = _SLOWDOWN * max(task.limits.cpu_seconds, Limits.cpu_seconds)
    recovery = Recovery()
    secret = [Probe(instance, _TIMED_STEPS) for instance in timed]
    for number, probe in enumerate([*probes, *secret]):
        call = call_for(task, probe.instance, cpu_seconds, probe.max_events)
        run = session.run(replace(call, cut_off=True, watch=True))
        if run.status not in (Status.RETURNED, Status.CUT_OFF):
            return None
        attempt = attempt_of(run, task, probe.instance, timed=number >= len(probes))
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
