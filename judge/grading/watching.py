"""Gathers evidence from a solver that has no trace line, by watching it run."""

from collections.abc import Sequence
from dataclasses import replace

from judge.audit.evidence import Attempt, Probe
from judge.audit.recovery import Recovery
from judge.audit.verdicts import audit
from judge.grading.calls import attempt_of, call_for
from judge.problems.model import Limits, Task
from judge.problems.terms import RuleVerdict
from judge.sandbox.protocol import Session, Status

_SLOWDOWN = 3
"""Watching makes a solver several times slower, which must not count against it."""


def watch_probes(session: Session, task: Task, probes: Sequence[Probe]) -> list[Attempt] | None:
    """An attempt for each probe, or None if the search cannot be followed beyond doubt.

    It gives up at the first run that fails or cannot be followed, so that at most one time limit
    is waited for.
    """
    cpu_seconds = _SLOWDOWN * max(task.limits.cpu_seconds, Limits.cpu_seconds)
    recovery = Recovery()
    for probe in probes:
        call = call_for(task, probe.instance, cpu_seconds, probe.max_events)
        run = session.run(replace(call, cut_off=True, watch=True))
        if run.status not in (Status.RETURNED, Status.CUT_OFF):
            return None
        recovery.add(attempt_of(run, task, probe.instance), run.watched)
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
