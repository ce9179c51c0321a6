"""Reads what a step task's function returned. The wrong shape raises MalformedAnswer."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from judge.audit.steps.rules import Inferred, Returned
from judge.audit.steps.states import StepState
from judge.core.answers import MalformedAnswer, is_opaque, quote
from judge.core.messages import Message
from judge.core.runs import Label
from judge.core.terms import Step


class Reply(NamedTuple):
    """What came back from one call."""

    given: StepState
    answer: Any
    remaining: Any = None
    """That argument, as an `infer` left it."""


def returns_nothing(replies: Sequence[Reply]) -> bool:
    """Whether this `infer` works in place, and returns None when all is well.

    None means a dead end, unless the function has no other way to say that it succeeded.
    """
    return all(reply.answer is None or reply.answer is False for reply in replies) and any(
        reply.answer is None and reply.remaining != reply.given.arguments()["remaining"]
        for reply in replies
    )


def read_reply(step: Step, reply: Reply, *, none_is_success: bool = False) -> Returned:
    given, answer = reply.given, reply.answer
    if step is Step.SELECT_VARIABLE:
        return _variable(given, answer)
    if step is Step.ORDER_VALUES:
        return _order(given, answer)
    if answer is None and none_is_success:
        domains = _domains(given, reply.remaining)
        return Inferred(None if given.model.emptied(domains) else domains)
    if answer is None or answer is False:
        return Inferred(None)
    return Inferred(_domains(given, reply.remaining if answer is True else answer))


def _variable(given: StepState, answer: Any) -> int:
    variable = _number(answer, _numbers(given.instance.variables))
    if variable is None:
        say = given.instance.words.say
        message = say("steps.not_a_variable", given=quote(answer))
        example = quote(given.instance.variables[given.unassigned[0]])
        raise MalformedAnswer(message, say("steps.shape_select_variable", example=example))
    return variable


def _order(given: StepState, answer: Any) -> tuple[int, ...]:
    instance, say = given.instance, given.instance.words.say
    shape = say("steps.shape_order_values")
    if not isinstance(answer, list | tuple):
        hint = Message("steps.sort_returns_none") if answer is None else shape
        raise MalformedAnswer(say("steps.not_a_list", given=quote(answer)), hint)
    numbers, expected = _numbers(instance.values), given.values(given.subject)
    order = [_number(each, numbers) for each in answer]
    if len(order) != len(expected) or set(order) != set(expected):
        message = say(
            "steps.other_values",
            name=instance.variable_name(given.subject),
            given=quote(answer),
            expected=quote([instance.values[x] for x in expected]),
        )
        raise MalformedAnswer(message, shape)
    return tuple(value for value in order if value is not None)


def _domains(given: StepState, answer: Any) -> int:
    """An assigned variable may be left out."""
    model, instance, say = given.model, given.instance, given.instance.words.say
    shape = say("steps.shape_infer")
    if not isinstance(answer, dict) or is_opaque(answer):
        raise MalformedAnswer(Message("steps.not_a_dict", given=quote(answer)), shape)
    variables, values = _numbers(instance.variables), _numbers(instance.values)
    domains = given.remaining
    for key, left in answer.items():
        variable = _number(key, variables)
        if variable is None:
            raise MalformedAnswer(say("steps.unknown_key", given=quote(key)), shape)
        name = instance.variable_name(variable)
        if not isinstance(left, list | tuple):
            raise MalformedAnswer(say("steps.not_a_domain", name=name, given=quote(left)), shape)
        possible = model.initial if variable in given.unassigned else given.remaining
        domains &= ~model.fields[variable]
        for each in left:
            value = _number(each, values)
            if value is None or not possible & model.bit(variable, value):
                raise MalformedAnswer(say("steps.new_value", name=name, given=quote(each)), shape)
            domains |= model.bit(variable, value)
    if missing := [v for v in given.unassigned if instance.variables[v] not in answer]:
        names = list(map(instance.variable_name, missing))
        raise MalformedAnswer(Message("steps.missing_keys", names=names), shape)
    return domains


def _numbers(names: Sequence[Label]) -> dict[Label, int]:
    return {name: number for number, name in enumerate(names)}


def _number(name: Any, numbers: Mapping[Label, int]) -> int | None:
    label = _label(name)
    return None if label is None else numbers.get(label)


def _label(name: Any) -> Label | None:
    """A list may stand for a tuple. True is not 1."""
    if isinstance(name, list | tuple):
        parts = [part for part in map(_label, name) if part is not None]
        return tuple(parts) if len(parts) == len(name) else None
    return name if type(name) in (str, int) else None
