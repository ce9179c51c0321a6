"""Turns what the watcher saw into traces, where that checks out as the solver's search.

The watcher reports a trail of moves for every container, and every way to read it, that could be
an assignment. The reports come from the solver's own process, so nothing in them is taken on trust.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Annotated, Any, NamedTuple

from pydantic import Field, TypeAdapter, ValidationError

from judge.audit.evidence import Observation
from judge.audit.model.packed import packed_model
from judge.core.instance import Instance
from judge.core.model import Solution
from judge.core.runs import Event, Status
from judge.core.terms import Rule

_MOST_MOVES = 200_000
"""Over all the trails of one run; honest reports hold a few thousand."""

_Number = Annotated[int, Field(ge=0, lt=2**31, strict=True)]
_Name = Annotated[str, Field(max_length=1000)]


class _Move(NamedTuple):
    depth: _Number
    variable: _Number
    value: _Number
    line: _Number


@dataclass(frozen=True)
class _Trail:
    rough: bool
    """Some step was not exactly one move, so the moves are partly a guess."""
    moves: tuple[_Move, ...]


@dataclass(frozen=True)
class _Point:
    """A place in the code from which the watcher looked."""

    name: _Name
    file: _Name
    is_loop: bool
    trails: Annotated[Mapping[_Name, _Trail], Field(max_length=5000)]


_REPORT: TypeAdapter[list[_Point]] = TypeAdapter(Annotated[list[_Point], Field(max_length=200)])
_UNVISITED = _Trail(rough=False, moves=())

_Key = tuple[str, str]
"""The names of a point and of one of its trails."""


@dataclass(frozen=True)
class Recovered:
    observations: list[Observation]
    unsure: frozenset[Rule]
    """The rules of which a violation could be an artefact of watching."""


class Recovery:
    """Narrows the trails down, run by run, to those that fit every run."""

    def __init__(self) -> None:
        self._observations: list[Observation] = []
        self._points: dict[str, _Point] = {}
        self._candidates: dict[_Key, list[_Trail]] = {}
        self._search_was_due = False

    @property
    def hopeless(self) -> bool:
        return self._search_was_due and not self._candidates

    def add(self, observation: Observation, report: Any) -> None:
        """The run returned or was cut off, and `report` is what the watcher saw of it."""
        points = _read(report)
        for point in points.values():
            if point.name not in self._points and not self._search_was_due:
                self._points[point.name] = point
                for name in point.trails:
                    self._candidates[point.name, name] = [_UNVISITED] * len(self._observations)
        self._observations.append(observation)
        solutions = _solutions(observation)
        # A run may refute an instance, or solve a trivial one, before it ever recurses.
        due = observation.status is Status.CUT_OFF or any(len(found) > 1 for found in solutions)
        self._search_was_due |= due
        for key in list(self._candidates):
            visited = points.get(key[0])
            trail = visited.trails.get(key[1]) if visited else None if due else _UNVISITED
            if trail := trail and _checked(trail, observation.instance, solutions):
                self._candidates[key].append(trail)
            else:
                del self._candidates[key]

    def best(self) -> Recovered | None:
        """None unless some trail has led to an answer, and has been seen to go back."""
        if not any(len(found) > 1 for run in self._observations for found in _solutions(run)):
            return None
        searches = [
            key for key, trails in self._candidates.items() if any(map(_backtracks, trails))
        ]
        if not searches:
            return None
        key = min(searches, key=lambda key: _disorder(self._candidates[key]))
        point, trails = self._points[key[0]], self._candidates[key]
        observations = [
            _with_events(observation, trail, point.file)
            for observation, trail in zip(self._observations, trails, strict=True)
        ]
        return Recovered(observations, _unsure(point, trails))


def _read(report: Any) -> dict[str, _Point]:
    try:
        points = _REPORT.validate_python(report)
    except ValidationError:
        return {}
    moves = sum(len(trail.moves) for point in points for trail in point.trails.values())
    return {point.name: point for point in points} if moves <= _MOST_MOVES else {}


def _solutions(observation: Observation) -> Sequence[Solution]:
    return observation.answer.solutions if observation.answer else ()


def _checked(trail: _Trail, instance: Instance, solutions: Sequence[Solution]) -> _Trail | None:
    """The trail, if it walks a tree once and comes to each of the solutions."""
    size = len(instance.variables)
    # A search by rows, or of half the board, returns images of what it found.
    classes = [set(packed_model(instance).symmetry.images(each)) for each in solutions]
    path: dict[int, int] = {}
    tried: list[set[tuple[int, int]]] = [set()]
    moves, reached = [], set()
    for move in _with_last_steps(trail.moves, size, set().union(*classes)):
        if move.depth > len(path) or move.variable >= size or move.value >= len(instance.values):
            return None
        while len(path) > move.depth:
            path.popitem()
            tried.pop()
        if move.variable in path or (move.variable, move.value) in tried[-1]:
            return None
        tried[-1].add((move.variable, move.value))
        tried.append(set())
        path[move.variable] = move.value
        moves.append(move)
        if len(path) == size:
            reached.add(tuple(path[variable] for variable in range(size)))
    if size > 1 and any(forms.isdisjoint(reached) for forms in classes):
        return None
    return replace(trail, moves=tuple(moves))


def _with_last_steps(moves: Sequence[_Move], size: int, answers: set[Solution]) -> Iterator[_Move]:
    """Many solvers return from their last step, so that the watcher never sees it."""
    endings: dict[tuple[int | None, ...], list[int]] = {}
    if all(move.depth < size - 1 for move in moves):
        for answer in sorted(answers):
            for last in range(size):
                rest = (*answer[:last], None, *answer[last + 1 :])
                endings.setdefault(rest, []).append(answer[last])
    path: list[_Move] = []
    for move in moves:
        yield move
        path[move.depth :] = [move]
        if endings and len(path) == size - 1:
            values = {step.variable: step.value for step in path}
            partial = tuple(map(values.get, range(size)))
            for value in endings.get(partial, ()):
                yield _Move(size - 1, partial.index(None), value, move.line)


def _backtracks(trail: _Trail) -> bool:
    return any(after.depth <= before.depth for before, after in pairwise(trail.moves))


def _disorder(trails: Sequence[_Trail]) -> tuple[bool, int, int]:
    """Least for the reading that is most like a search.

    A board read with rows for columns changes variable between the tries of one level, and a
    container that lags behind the search misses its dead ends.
    """
    switches = 0
    for trail in trails:
        variables: list[int] = []
        for move in trail.moves:
            switches += move.depth < len(variables) and variables[move.depth] != move.variable
            variables[move.depth :] = [move.variable]
    return any(trail.rough for trail in trails), switches, -sum(len(t.moves) for t in trails)


def _unsure(point: _Point, trails: Sequence[_Trail]) -> frozenset[Rule]:
    # Where a function calls itself from two lines, one of them may be making forced moves.
    lines = {move.line for trail in trails for move in trail.moves if move.depth}
    if len(lines) > 1 or any(trail.rough for trail in trails):
        return frozenset(Rule)
    # A round of a loop may be a step of propagation as well as one of the search.
    return frozenset([Rule.AC3, Rule.FORWARD_CHECKING] if point.is_loop else [])


def _with_events(observation: Observation, trail: _Trail, file: str) -> Observation:
    variables, values = observation.instance.variables, observation.instance.values
    events = [
        Event(variables[move.variable], values[move.value], move.depth, 0, file, move.line)
        for move in trail.moves
    ]
    return replace(
        observation, events=events, complete=observation.status is Status.RETURNED, watched=True
    )
