"""Shares a grading's budget among its tasks, so that a slow one cannot starve the others.

Work goes in steps: one case, all of a task's probes, or its timing. The next step is always that
of the task which has used least so far, unless a task has only its timing left: once finished, it
can be audited while the others run. A step may use a fair share of what is left. A step that needs
more is put off until every other task has had its turn.
"""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from judge.grading.budget import Budget, OutOfTime, SolverSession


class Steps(Protocol):
    """The work on one task."""

    @property
    def session(self) -> SolverSession: ...

    @property
    def finished(self) -> bool: ...

    @property
    def case_limits_seconds(self) -> float:
        """The sum of the limits of the cases that it has yet to run."""

    @property
    def is_at_last_step(self) -> bool: ...

    def may_fit(self, seconds: float) -> bool:
        """False if the next step is expected to need more."""

    def step(self) -> None:
        """After OutOfTime, the same step is still the next."""


Work = TypeVar("Work", bound=Steps)


def run_tasks(tasks: Sequence[Work], budget: Budget, on_finished: Callable[[Work], None]) -> None:
    """Until all are finished, or no time is left."""
    put_off: list[Work] = []
    while not budget.is_over() and (
        ready := [task for task in tasks if not task.finished and task not in put_off]
    ):
        task = min(ready, key=lambda task: (not task.is_at_last_step, task.session.usage.seconds))
        share = _share(task, [other for other in tasks if not other.finished], budget)
        if not (task.may_fit(share) and _step(task, share)):
            put_off.append(task)
        elif task.finished:
            on_finished(task)
    # Probes prove nothing until all have run, so finishing one task beats beginning several.
    for task in sorted(put_off, key=_seconds_per_call):
        while not (task.finished or budget.is_over()) and _step(task, budget.left_seconds):
            pass


def _share(task: Steps, unfinished: Sequence[Steps], budget: Budget) -> float:
    equal = budget.left_seconds / len(unfinished)
    if not task.case_limits_seconds:
        return equal
    # A case with a long limit may also have what the others' cases cannot need.
    others = sum(other.case_limits_seconds for other in unfinished if other is not task)
    return max(equal, min(budget.left_seconds - others, task.case_limits_seconds))


def _step(task: Steps, seconds: float) -> bool:
    """Whether the task's next step was done within so many seconds."""
    task.session.allow(seconds)
    try:
        task.step()
    except OutOfTime:
        return False
    return True


def _seconds_per_call(task: Steps) -> float:
    usage = task.session.usage
    return usage.seconds / max(usage.calls, 1)
