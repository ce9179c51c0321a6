"""Gathers evidence from a solver that has no trace line, by watching it run."""

from collections.abc import Sequence

from judge.audit.evidence import Attempt, Probe
from judge.problems.model import Task
from judge.sandbox.protocol import Session


def watch_probes(session: Session, task: Task, probes: Sequence[Probe]) -> list[Attempt] | None:
    """An attempt for each probe, or None if the search cannot be followed."""
    return None
