"""The time that one whole grading may take.

Two limits end a grading. The budget counts only what the solver uses itself: its CPU time and its
sleep, while it is compiled, loaded and called. A busy machine does not change that. The deadline
is on the clock, a little later, and frees the worker whatever the cause. Work that the deadline
ends is not held against the solver: it goes to a person.
"""

import time
from dataclasses import dataclass, replace

from judge.core.runs import Status
from judge.problems.model import Problem
from judge.sandbox.protocol import Call, Crash, Run, Session, Starved

_LEAST_DEFAULT_SECONDS = 80.0
_MOST_DEFAULT_SECONDS = 1500.0
_PROBE_SECONDS_PER_TASK = 3.0


def budget_seconds(problem: Problem) -> float:
    """By default, enough for every case to take its whole limit, and for the probes."""
    if problem.total_seconds:
        return problem.total_seconds
    needed = sum(
        task.case_count * task.limits.cpu_seconds + _PROBE_SECONDS_PER_TASK
        for task in problem.tasks
    )
    return min(max(needed, _LEAST_DEFAULT_SECONDS), _MOST_DEFAULT_SECONDS)


def deadline_seconds(problem: Problem) -> float:
    """The budget, and room for the judge's own work."""
    return 1.1 * budget_seconds(problem) + 12


class OutOfTime(Exception):
    """A call was not made, or was stopped before its own limit. It says nothing of the solver."""


@dataclass
class Usage:
    """Time that a solver has used itself."""

    calls: int = 0
    loading_seconds: float = 0.0
    cpu_seconds: float = 0.0
    asleep_seconds: float = 0.0

    @property
    def seconds(self) -> float:
        return self.loading_seconds + self.cpu_seconds + self.asleep_seconds

    def add(self, run: Run) -> None:
        self.calls += 1
        self.loading_seconds += run.loading_seconds
        self.cpu_seconds += run.cpu_seconds
        self.asleep_seconds += run.asleep_seconds


class Budget:
    """What is left to one grading. Its clock starts when it is made."""

    def __init__(self, problem: Problem) -> None:
        self.total_seconds = budget_seconds(problem)
        self.usage = Usage()
        self.interrupted = False
        """The clock ended the grading while the solver had time left."""
        self._deadline = time.monotonic() + deadline_seconds(problem)

    @property
    def left_seconds(self) -> float:
        return 0.0 if self.interrupted else max(0.0, self.total_seconds - self.usage.seconds)

    def is_over(self) -> bool:
        """Whether the budget is used up or the deadline has come."""
        if self.left_seconds and time.monotonic() >= self._deadline:
            self.interrupted = True
        return not self.left_seconds

    def run(self, session: Session, call: Call, *, charged: bool = True) -> Run:
        """Makes the call, or raises OutOfTime. The reference's calls are not `charged`."""
        if self.is_over():
            raise OutOfTime
        try:
            run = session.run(replace(call, deadline=self._deadline))
        except Starved as starved:
            self.usage.cpu_seconds += starved.used_seconds if charged else 0.0
            self.interrupted = self.left_seconds > 0
            raise OutOfTime from starved
        if charged:
            self.usage.add(run)
        return run


class SolverSession:
    """One task's calls of the solver, each charged to the budget."""

    def __init__(self, session: Session, budget: Budget) -> None:
        self._session = session
        self._budget = budget
        self.usage = Usage()
        self.least_call_seconds = float("inf")
        self.course_fault: Crash | None = None
        """The first failure of the adapter or of a support file."""
        self._allowed_until = budget.total_seconds

    def allow(self, seconds: float) -> None:
        """From now on the task may use so much more."""
        self._allowed_until = self.usage.seconds + seconds

    def run(self, call: Call) -> Run:
        left = min(self._allowed_until - self.usage.seconds, self._budget.left_seconds)
        if left <= 0:
            raise OutOfTime
        run = self._budget.run(
            self._session, replace(call, cpu_seconds=min(call.cpu_seconds, left))
        )
        before = self.usage.seconds
        self.usage.add(run)
        self.least_call_seconds = min(self.least_call_seconds, self.usage.seconds - before)
        if run.status is Status.TIME_LIMIT and left < call.cpu_seconds:
            raise OutOfTime
        if run.crash and run.crash.in_course_code:
            self.course_fault = self.course_fault or run.crash
        return run


@dataclass(frozen=True)
class ReferenceSession:
    """The reference's calls, which cost the solver nothing but must keep the deadline."""

    session: Session
    budget: Budget

    def run(self, call: Call) -> Run:
        return self.budget.run(self.session, call, charged=False)
