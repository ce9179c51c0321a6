"""Reads a trace's names as variables and values, and explains a trace whose names are wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from judge.audit.evidence import Attempt
from judge.audit.findings import Try
from judge.audit.words import Words
from judge.problems.instances import BoardInstance, Instance
from judge.sandbox.protocol import Event


@dataclass(frozen=True)
class Gap:
    """Why the evidence proves nothing, and what to change."""

    message: str
    hint: str


def without_overruns(attempt: Attempt) -> Attempt:
    """Drops tries in the column beyond a full board, which a search may make and see fail."""
    instance, events = attempt.instance, attempt.events
    if not isinstance(instance, BoardInstance) or not any(e.variable == 0 for e in events):
        return attempt
    places = [place for place, event in enumerate(events) if event.variable != instance.n]
    if len(places) == len(events):
        return attempt
    return replace(attempt, events=[events[place] for place in places], places=places)


def read_tries(attempt: Attempt) -> list[Try] | None:
    """None if the trace names something that the instance does not have."""
    variables, values = _indexes(attempt.instance)
    try:
        return [(variables[event.variable], values[event.value]) for event in attempt.events]
    except KeyError:
        return None


def misnamed(attempt: Attempt) -> Gap:
    """For a trace that `read_tries` refuses."""
    instance, events = attempt.instance, attempt.events
    words = Words.of(instance)
    variables, values = _indexes(instance)
    bad = next(e for e in events if e.variable not in variables or e.value not in values)
    call = f"Line {bad.line} of {bad.file} calls `trace({bad.variable!r}, {bad.value!r})`"
    if all(event.variable in values and event.value in variables for event in events):
        return Gap(f"{call}: the arguments are swapped.", f"Write `{words.trace_line}`.")
    what, given = (
        (words.value, bad.value) if bad.variable in variables else (words.variable, bad.variable)
    )
    if isinstance(instance, BoardInstance) and given == instance.n and _from_one(events, what):
        hint = f"Count from 0 in the trace: pass `{what} - 1`."
        return Gap(f"{call}: your {what}s are counted from 1.", hint)
    hint = f"Write `{words.trace_line}` with the {what} as the judge gives it."
    if isinstance(given, int) and not isinstance(instance, BoardInstance):
        hint = f"Pass the {what}'s name to `trace`, not its number. Do not trace an undo."
    return Gap(f"{call}, but {given!r} is not a {what} here ({instance.describe()}).", hint)


def _from_one(events: Sequence[Event], what: str) -> bool:
    return all((event.value if what == "row" else event.variable) != 0 for event in events)


def _indexes(instance: Instance) -> tuple[dict[object, int], dict[object, int]]:
    return (
        {name: index for index, name in enumerate(instance.variables)},
        {name: index for index, name in enumerate(instance.values)},
    )
