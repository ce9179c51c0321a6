"""Gathers the evidence for the audit by running the solver on the probes."""

from collections.abc import Sequence
from dataclasses import replace

from judge.audit.evidence import Attempt, Probe
from judge.grading.calls import COSTLY, attempt_of, call_for
from judge.problems.model import Limits, Task
from judge.sandbox.protocol import Session, Status


def run_probes(
    session: Session, task: Task, probes: Sequence[Probe], *, patience: int
) -> list[Attempt]:
    """Stops after `patience` costly failures, so an endless loop is not paid for each time."""
    # A tight limit is meant for the cases: a slow search must still be able to show its rules.
    cpu_seconds = max(task.limits.cpu_seconds, Limits.cpu_seconds)
    attempts = []
    for probe in probes:
        call = call_for(task, probe.instance, cpu_seconds, probe.max_events)
        run = session.run(replace(call, cut_off=True))
        attempts.append(attempt_of(run, task, probe.instance))
        patience -= run.status in COSTLY
        if not patience or run.status is Status.LOAD_ERROR:
            break
    return attempts
