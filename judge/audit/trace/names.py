"""Reads a trace's names as variables and values, and explains a trace whose names are wrong."""

from collections.abc import Sequence
from dataclasses import replace

from judge.audit.evidence import MissingEvidence, Observation
from judge.core.instance import Instance
from judge.core.messages import Message
from judge.core.model import Try
from judge.core.runs import Event, Label


def without_idle_tries(observation: Observation) -> Observation:
    """Drops the tries that are no choices.

    Those are a given with its own value and, where variables are numbered, the one after the last:
    a search may try a column beyond a full board, and see it fail.
    """
    instance, events = observation.instance, observation.events
    givens = observation.model.givens.items()
    restated = {(instance.variables[v], instance.values[x]) for v, x in givens}
    overruns = _are_numbered(instance.variables) and any(e.variable == 0 for e in events)
    beyond = len(instance.variables) if overruns else None
    places = [
        place
        for place, event in enumerate(events)
        if event.variable != beyond and (event.variable, event.value) not in restated
    ]
    if len(places) == len(events):
        return observation
    return replace(observation, events=[events[place] for place in places], places=places)


def restates_givens(observation: Observation) -> bool:
    variables = observation.instance.variables
    names = {variables[given] for given in observation.model.givens}
    return any(event.variable in names for event in observation.events)


def read_tries(observation: Observation) -> list[Try] | None:
    """None if the trace names something that the instance does not have."""
    variables, values = _indexes(observation.instance)
    try:
        return [(variables[event.variable], values[event.value]) for event in observation.events]
    except KeyError:
        return None


def wrong_name(observation: Observation) -> MissingEvidence:
    """For a trace that `read_tries` refuses."""
    instance, events = observation.instance, observation.events
    words = instance.words
    variables, values = _indexes(instance)
    bad = next(e for e in events if e.variable not in variables or e.value not in values)
    call = f"trace({bad.variable!r}, {bad.value!r})"
    if all(event.variable in values and event.value in variables for event in events):
        message = Message("audit.swapped", line=bad.line, file=bad.file, call=call)
        return MissingEvidence(message, words.say("audit.swapped_hint"))
    is_value = bad.variable in variables
    noun, nouns = (
        (words["value"], words["values"]) if is_value else (words["variable"], words["variables"])
    )
    given, names = (bad.value, instance.values) if is_value else (bad.variable, instance.variables)
    if _are_numbered(names) and given == len(names) and _never_zero(events, is_value):
        message = Message("audit.from_one", line=bad.line, file=bad.file, call=call, nouns=nouns)
        return MissingEvidence(message, Message("audit.from_one_hint", noun=noun))
    hint = words.say("audit.unknown_name_hint", noun=noun)
    if isinstance(given, int) and all(isinstance(name, str) for name in names):
        hint = Message("audit.number_for_name_hint", noun=noun)
    message = Message(
        "audit.unknown_name",
        line=bad.line,
        file=bad.file,
        call=call,
        given=repr(given),
        noun=noun,
        size=instance.describe(),
    )
    return MissingEvidence(message, hint)


def _are_numbered(names: Sequence[Label]) -> bool:
    return all(name == number for number, name in enumerate(names))


def _never_zero(events: Sequence[Event], is_value: bool) -> bool:
    return all((event.value if is_value else event.variable) != 0 for event in events)


def _indexes(instance: Instance) -> tuple[dict[object, int], dict[object, int]]:
    return (
        {name: index for index, name in enumerate(instance.variables)},
        {name: index for index, name in enumerate(instance.values)},
    )
