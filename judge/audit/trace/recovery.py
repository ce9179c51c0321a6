"""Turns what the watcher saw into traces, where that checks out as the solver's search.

The watcher reports a log of moves for every container that could hold the assignment, and for
every way to read it. The report comes from the solver's own process, so none of it is trusted: a
log counts only if, on every run, it walks a tree once and comes to the answers that were returned.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, pairwise, zip_longest
from typing import Annotated, Any, NamedTuple

from pydantic import Field, TypeAdapter, ValidationError

from judge.audit.evidence import Observation
from judge.audit.model.packed import packed_model
from judge.audit.model.state import State
from judge.core.model import Solution, Try
from judge.core.runs import Event, Status
from judge.core.terms import Rule

_MOST_MOVES = 200_000
"""Over all the logs of one run; honest reports hold a few thousand."""

_Number = Annotated[int, Field(ge=0, lt=2**31, strict=True)]
_Name = Annotated[str, Field(max_length=1000)]


class _Move(NamedTuple):
    depth: _Number
    variable: _Number
    value: _Number
    line: _Number


@dataclass(frozen=True)
class _Log:
    guessed: bool
    """Some visit did not show exactly one move, so the moves are partly a guess."""
    moves: tuple[_Move, ...]


@dataclass(frozen=True)
class _Checkpoint:
    """A place in the code from which the watcher looked."""

    name: _Name
    file: _Name
    is_loop: bool
    logs: Annotated[Mapping[_Name, _Log], Field(max_length=5000)]


_REPORT: TypeAdapter[list[_Checkpoint]] = TypeAdapter(
    Annotated[list[_Checkpoint], Field(max_length=200)]
)
_NO_MOVES = _Log(guessed=False, moves=())

_Key = tuple[str, str]
"""The names of a checkpoint and of one of its logs."""


@dataclass(frozen=True)
class Recovered:
    observations: list[Observation]
    unsure: frozenset[Rule]
    """The rules of which a violation could be an artefact of watching."""


class Recovery:
    """Narrows the logs down, run by run, to those that fit every run."""

    def __init__(self, *, choices_only: bool = False) -> None:
        """With `choices_only`, the logs leave out the values that propagation sets."""
        self._choices_only = choices_only
        self._observations: list[Observation] = []
        self._checkpoints: dict[str, _Checkpoint] = {}
        self._candidates: dict[_Key, list[_Log]] = {}
        self._some_run_searched = False

    @property
    def hopeless(self) -> bool:
        return self._some_run_searched and not self._candidates

    def add(self, observation: Observation, report: Any) -> None:
        """Takes a run that returned or was cut off, and what the watcher saw of it."""
        checkpoints = _read(report)
        for checkpoint in checkpoints.values():
            if checkpoint.name not in self._checkpoints and not self._some_run_searched:
                self._checkpoints[checkpoint.name] = checkpoint
                for name in checkpoint.logs:
                    self._candidates[checkpoint.name, name] = [_NO_MOVES] * len(self._observations)
        self._observations.append(observation)
        root = State(packed_model(observation.instance))
        solutions = _solutions(observation)
        # A run may refute an instance, or solve it by propagation, before it ever recurses.
        took_search = bool(solutions) and not set(solutions) <= set(root.immediate_solutions())
        searched = took_search or observation.status is Status.CUT_OFF
        self._some_run_searched |= searched
        for key in list(self._candidates):
            if visited := checkpoints.get(key[0]):
                log = visited.logs.get(key[1])
                log = log and self._checked(log, root, solutions)
            else:
                log = None if searched else _NO_MOVES
            if log:
                self._candidates[key].append(log)
            else:
                del self._candidates[key]

    def best(self) -> Recovered | None:
        """None unless some log has led to an answer, and has been seen to go back."""
        answered = [bool(_solutions(observation)) for observation in self._observations]
        searches = [
            key
            for key, logs in self._candidates.items()
            if any(map(_backtracks, logs)) and any(log.moves for log in compress(logs, answered))
        ]
        if not searches:
            return None
        key = min(searches, key=lambda key: _most_like_a_search(self._candidates[key]))
        checkpoint, logs = self._checkpoints[key[0]], self._candidates[key]
        observations = [
            _with_events(observation, log, checkpoint.file)
            for observation, log in zip(self._observations, logs, strict=True)
        ]
        unsure = frozenset(Rule) if self._choices_only else _unsure(checkpoint, logs)
        return Recovered(observations, unsure)

    def _checked(self, log: _Log, root: State, solutions: Sequence[Solution]) -> _Log | None:
        """The log, if it walks a tree once and comes to each of the solutions."""
        model = root.model
        if not _walks_a_tree(log.moves, root):
            return None
        # A search by rows, or of half the board, returns images of what it found.
        wanted = [set(model.symmetry.images(solution)) for solution in solutions]
        if not wanted or model.size - len(model.givens) <= 1:
            return log
        if self._choices_only:
            reached = set(_reached_by_propagation(log.moves, root))
        else:
            moves = tuple(_with_last_steps(log.moves, root, set().union(*wanted)))
            log, reached = replace(log, moves=moves), set(_reached_by_moves(moves, root))
        return None if any(images.isdisjoint(reached) for images in wanted) else log


def _read(report: Any) -> dict[str, _Checkpoint]:
    try:
        checkpoints = _REPORT.validate_python(report)
    except ValidationError:
        return {}
    moves = sum(len(log.moves) for each in checkpoints for log in each.logs.values())
    return {each.name: each for each in checkpoints} if moves <= _MOST_MOVES else {}


def _solutions(observation: Observation) -> Sequence[Solution]:
    return observation.answer.solutions if observation.answer else ()


def _walks_a_tree(moves: Sequence[_Move], root: State) -> bool:
    """Each move assigns an unassigned variable, and none is made twice from one path."""
    model = root.model
    path: dict[int, int] = {}
    tried: list[set[Try]] = [set()]
    for depth, variable, value, _ in moves:
        if depth > len(path) or variable >= model.size or value >= model.width:
            return False
        while len(path) > depth:
            path.popitem()
            tried.pop()
        if variable in path or variable in model.givens or (variable, value) in tried[-1]:
            return False
        tried[-1].add((variable, value))
        tried.append(set())
        path[variable] = value
    return True


def _with_assignments(
    moves: Sequence[_Move], root: State, unassigned: int
) -> Iterator[tuple[_Move, tuple[Any, ...] | None]]:
    """Each move, with the assignment after it if that leaves just so many variables unassigned."""
    model = root.model
    length = model.size - len(model.givens) - unassigned
    path: list[Try] = []
    for move in moves:
        path[move.depth :] = [(move.variable, move.value)]
        if len(path) == length:
            values = {**model.givens, **dict(path)}
            yield move, tuple(map(values.get, range(model.size)))
        else:
            yield move, None


def _reached_by_moves(moves: Sequence[_Move], root: State) -> Iterator[Solution]:
    return (solution for _, solution in _with_assignments(moves, root, 0) if solution)


def _reached_by_propagation(moves: Sequence[_Move], root: State) -> Iterator[Solution]:
    """The solutions that follow, with no more search, where the moves turn back or end."""
    path = [root]
    if not moves:
        yield from root.immediate_solutions()
    for move, following in zip_longest(moves, moves[1:]):
        path[move.depth + 1 :] = [path[move.depth].child(move.variable, move.value)]
        if following is None or following.depth <= move.depth:
            yield from path[-1].immediate_solutions()


def _with_last_steps(
    moves: Sequence[_Move], root: State, answers: set[Solution]
) -> Iterator[_Move]:
    """Many solvers return from their last step, so that the watcher never sees it."""
    last_depth = root.model.size - len(root.model.givens) - 1
    endings: dict[tuple[int | None, ...], list[int]] = {}
    if all(move.depth < last_depth for move in moves):
        for answer in sorted(answers):
            for last, value in enumerate(answer):
                endings.setdefault((*answer[:last], None, *answer[last + 1 :]), []).append(value)
    for move, partial in _with_assignments(moves, root, 1):
        yield move
        if partial:
            for value in endings.get(partial, ()):
                yield _Move(last_depth, partial.index(None), value, move.line)


def _backtracks(log: _Log) -> bool:
    return any(after.depth <= before.depth for before, after in pairwise(log.moves))


def _most_like_a_search(logs: Sequence[_Log]) -> tuple[bool, int, int]:
    """Sort key: the logs that look most like a search come first.

    A board read with rows for columns changes variable between the tries of one level, and a
    container that lags behind the search misses its dead ends.
    """
    switches = 0
    for log in logs:
        variables: list[int] = []
        for move in log.moves:
            switches += move.depth < len(variables) and variables[move.depth] != move.variable
            variables[move.depth :] = [move.variable]
    return any(log.guessed for log in logs), switches, -sum(len(log.moves) for log in logs)


def _unsure(checkpoint: _Checkpoint, logs: Sequence[_Log]) -> frozenset[Rule]:
    # Where a function calls itself from two lines, one of them may be making forced moves.
    lines = {move.line for log in logs for move in log.moves if move.depth}
    if len(lines) > 1 or any(log.guessed for log in logs):
        return frozenset(Rule)
    # A round of a loop may be a step of propagation as well as one of the search.
    return frozenset([Rule.AC3, Rule.FORWARD_CHECKING] if checkpoint.is_loop else [])


def _with_events(observation: Observation, log: _Log, file: str) -> Observation:
    variables, values = observation.instance.variables, observation.instance.values
    events = [
        Event(variables[move.variable], values[move.value], move.depth, 0, file, move.line)
        for move in log.moves
    ]
    complete = observation.status is Status.RETURNED
    return replace(observation, events=events, complete=complete, watched=True)
