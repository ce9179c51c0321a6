"""Finds tries in a trace that are steps of propagation, and not choices of the search.

They can make a right solver seem to break a rule. A rule that is kept once they are left out is
`unproven`, and the student is told which line to move.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from judge.audit.evidence import MissingEvidence
from judge.audit.model.state import State
from judge.audit.rules.interpretation import PathInterpretation, Trace, best_interpretation
from judge.audit.trace.tree import Nesting, levels
from judge.core.messages import Message
from judge.core.runs import Event
from judge.core.terms import Rule


@dataclass(frozen=True)
class WithoutExtraTries:
    paths: PathInterpretation
    why: MissingEvidence


def without_extra_tries(
    traces: Sequence[Trace], paths: PathInterpretation
) -> WithoutExtraTries | None:
    """None unless there are signs of such tries, and what is left is a sound search."""
    if any(observation.watched for observation, _ in traces):
        return None
    for keep, why in chain(_second_line(traces), _line_inside_assign(traces)):
        kept = [_only(trace, keep(trace)) for trace in traces]
        other = best_interpretation(kept, paths.searches[0].goal, paths.rules, paths.seed)
        if not other.mismatched and not other.breaks(Rule.BACKTRACKING):
            return WithoutExtraTries(other, why)
    return None


_Guess = tuple[Callable[[Trace], list[int]], MissingEvidence]
"""Which tries of a trace are choices, by their numbers, and what to tell the student."""


def _second_line(traces: Sequence[Trace]) -> Iterator[_Guess]:
    """A trace line that never begins a search is likely to stand inside the propagation."""
    lines = {(e.file, e.line) for each, _ in traces for e in each.events}
    main = {(each.events[0].file, each.events[0].line) for each, _ in traces if each.events}
    if lines != main:
        file, line = min(lines - main)
        message = Message("audit.extra_line", file=file, line=line)
        yield (
            lambda trace: [i for i, e in enumerate(trace[0].events) if (e.file, e.line) in main],
            MissingEvidence(message, Message("audit.extra_line_hint")),
        )


def _line_inside_assign(traces: Sequence[Trace]) -> Iterator[_Guess]:
    """One function, with the trace line in it, assigns both choices and forced values."""
    signs = (event for trace in traces for event in _signs_of_propagation(trace))
    if event := next(signs, None):
        words = traces[0][0].instance.words
        message = words.say("audit.line_inside_assign", file=event.file, line=event.line)
        yield _choices, MissingEvidence(message, words.say("audit.line_inside_assign_hint"))


def _steps(trace: Trace) -> Iterator[tuple[int, int, State, bool]]:
    """For each try: its number, its level, the state before it, and whether it may be forced.

    The path is read by names alone, since the call stack also grows and shrinks in propagation.
    """
    observation, tries = trace
    path = [State(observation.model)]
    found = levels(tries, observation.events, Nesting.NAMES)
    for number, (level, (variable, value)) in enumerate(zip(found, tries, strict=True)):
        is_retry = level + 1 < len(path)
        del path[level + 1 :]
        before, model = path[-1], path[-1].model
        forced = model.count(before.legal, variable) <= 1
        if model.units and not forced and not is_retry:
            strongest = before.domains(model.strongest_pruning)
            forced = bool(model.emptied(strongest)) or model.count(strongest, variable) == 1
        yield number, level, before, forced
        path.append(before.child(variable, value))


def _signs_of_propagation(trace: Trace) -> Iterator[Event]:
    """Forced tries that no search would make.

    A search does not go on from a dead end with forced values only. Nor does a recursive one
    return from a try, and then go deeper with that try still in place.
    """
    events = trace[0].events
    recursive = len({event.stack for event in events}) > 1
    path: list[tuple[Event, bool]] = []
    for number, level, before, forced in _steps(trace):
        del path[level:]
        event = events[number]
        if path and path[-1][1]:
            returned = recursive and before.consistent and event.stack <= path[-1][0].stack
            if returned or (forced and not before.consistent):
                yield path[-1][0]
        path.append((event, forced))


def _choices(trace: Trace) -> list[int]:
    return [number for number, _, _, forced in _steps(trace) if not forced]


def _only(trace: Trace, numbers: list[int]) -> Trace:
    observation, tries = trace
    places = observation.places or range(len(tries))
    events = [observation.events[i] for i in numbers]
    kept = replace(observation, events=events, places=[places[i] for i in numbers])
    return kept, [tries[i] for i in numbers]
