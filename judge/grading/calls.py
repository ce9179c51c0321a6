"""Calling a task's function, and reading what came back."""

from judge.audit.evidence import Attempt
from judge.core.terms import Kind
from judge.kinds.coloring.signature import signature as coloring_signature
from judge.kinds.queens.signature import signature as queens_signature
from judge.problems.answers import Marking, mark
from judge.problems.instances import Instance
from judge.problems.model import Task
from judge.sandbox.protocol import Call, Run, Status

COSTLY = (Status.TIME_LIMIT, Status.MEMORY_LIMIT, Status.OUTPUT_LIMIT)
"""Failures that take long to happen, and so are not waited for again and again."""


def call_for(task: Task, instance: Instance, cpu_seconds: float, max_events: int = 0) -> Call:
    arguments = instance.arguments()
    memory_mb = task.limits.memory_mb
    signature = queens_signature if instance.kind is Kind.QUEENS else coloring_signature
    return Call(task.entry, signature(task.goal), arguments, cpu_seconds, memory_mb, max_events)


def marking_of(run: Run, task: Task, instance: Instance) -> Marking | None:
    if run.status is not Status.RETURNED:
        return None
    return mark(instance, task.goal, run.answer, run.output)


def attempt_of(run: Run, task: Task, instance: Instance, *, timed: bool = False) -> Attempt:
    complete = run.status is Status.RETURNED and len(run.events) == run.tries
    marking = marking_of(run, task, instance)
    return Attempt(instance, run.status, run.events, complete, marking, timed)
