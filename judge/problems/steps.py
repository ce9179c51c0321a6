"""What a step task may set in problem.yaml."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge.core.messages import Message
from judge.core.terms import Goal, Step
from judge.kinds.kind import Kind
from judge.problems.model import Task
from judge.problems.schema import TaskFile

ANSWERS_SHARE = 0.1
"""Of a step task's points, by default. A valid answer takes no work, so the rules earn the rest."""


def with_step_kinds(tasks: Sequence[Task]) -> tuple[Task, ...]:
    """A step task's states are like the other tasks' cases, as far as its kind cares."""
    sources = [case.source for task in tasks for case in task.cases]
    return tuple(
        replace(task, kind=task.kind.for_step(sources)) if task.step else task for task in tasks
    )


def step_flaws(
    file: TaskFile, step: Step, kind: Kind | None, as_written: bool
) -> Iterator[tuple[str, Message, Message]]:
    """The key, what is wrong with it, and the remedy."""
    allowed = list(map(str, step.rules))
    for key in ("cases", "goal", "speed"):
        if key in file.model_fields_set:
            yield key, Message(f"steps.no_{key}"), Message("steps.remove_key", key=key)
    for rule in dict.fromkeys(file.requires):
        if rule not in step.rules:
            message = Message("steps.wrong_rule", step=step, rule=rule)
            yield "requires", message, Message("steps.wrong_rule_remedy", rules=allowed)
    for parameter in kind.signature(Goal.ONE).parameters if kind else ():
        name = parameter.name
        if name in ("assignment", "remaining", "variable") or name.startswith("*"):
            yield "step", Message("steps.parameter", name=name), Message("steps.parameter_remedy")
    if as_written and not file.requires:
        message = Message("steps.no_rule", step=step)
        yield "step", message, Message("steps.no_rule_remedy", rules=allowed)
