"""Calling a task's function, and reading what came back."""

from judge.audit.evidence import Observation
from judge.core.answers import CheckedAnswer, Mistake
from judge.core.instance import Instance
from judge.core.runs import Status
from judge.kinds.answers import check_answer
from judge.kinds.expected import solve
from judge.problems.model import Task
from judge.sandbox.protocol import Call, Run

COSTLY = (Status.TIME_LIMIT, Status.MEMORY_LIMIT, Status.OUTPUT_LIMIT)
"""Failures that take long to happen, and so are not waited for again and again."""


def call_for(task: Task, instance: Instance, cpu_seconds: float, max_events: int = 0) -> Call:
    arguments = task.kind.arguments(instance)
    memory_mb = task.limits.memory_mb
    return Call(task.entry, task.signature, arguments, cpu_seconds, memory_mb, max_events)


def answer_of(run: Run, task: Task, instance: Instance) -> CheckedAnswer | None:
    if run.status is not Status.RETURNED:
        return None
    if run.bad_output:
        return CheckedAnswer((), Mistake.MALFORMED, run.bad_output.message, run.bad_output.hint)
    answer = task.kind.answer_to_check(instance, task.goal, run.answer)
    return check_answer(instance, task.goal, answer, run.output, run.changed)


def observation_of(run: Run, task: Task, instance: Instance, *, timed: bool = False) -> Observation:
    complete = run.status is Status.RETURNED and len(run.events) == run.tries
    checked = answer_of(run, task, instance)
    solution = solve(instance) if checked and checked.mistake and not timed else None
    domains = list(run.domains()) if run.domain_changes else []
    return Observation(
        instance, run.status, run.events, complete, checked, solution, timed, domains=domains
    )
