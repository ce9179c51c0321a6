"""The reference's time on each visible case, for the experiments of a lab report.

No score depends on it. So it is a step of its own after grading, which may come to nothing.
"""

import time
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace

from judge.core.errors import JudgeError
from judge.core.instance import Instance
from judge.core.runs import Status
from judge.grading.calls import call_for
from judge.grading.reference_program import reference_call, reference_program
from judge.grading.result import CaseResult, Result
from judge.problems.model import Problem, Task
from judge.sandbox.protocol import Sandbox

_MOST_SECONDS = 10
"""For one result. What is left then is measured for the next."""
_MOST_REMEMBERED = 5000

_measured: dict[Hashable, float | None] = {}
"""A class has the same visible cases, so a worker measures each only once."""


def with_reference_times(result: Result, problem: Problem, sandbox: Sandbox) -> Result:
    """Measured as the solver's were: one call in this sandbox, with the task's rules."""
    deadline = time.monotonic() + _MOST_SECONDS
    tasks = {task.name: task for task in problem.tasks}
    if len(_measured) > _MOST_REMEMBERED:
        _measured.clear()

    def timed(task: Task, case: CaseResult) -> CaseResult:
        # Without a count of its tries, the reference is known to take long.
        if task.step or not (case.is_experiment and case.instance and case.reference_nodes):
            return case
        key = sandbox.name, task.kind, task.goal, task.requires, task.limits, case.instance
        if key not in _measured and time.monotonic() < deadline:
            with suppress(JudgeError):
                _measured[key] = _seconds(task, case.instance, sandbox)
        return replace(case, reference_cpu_seconds=_measured.get(key))

    return replace(
        result,
        tasks=tuple(
            replace(each, cases=tuple(timed(tasks[each.name], case) for case in each.cases))
            for each in result.tasks
        ),
    )


def _seconds(task: Task, instance: Instance, sandbox: Sandbox) -> float | None:
    session = sandbox.resident(reference_program(task.kind))
    task = replace(task, kind=task.kind.for_reference())
    run = session.run(reference_call(call_for(task, instance, task.limits.cpu_seconds), task))
    return round(run.cpu_seconds, 6) if run.status is Status.RETURNED else None
