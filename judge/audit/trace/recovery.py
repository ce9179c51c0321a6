"""Turns what the watcher saw into traces, where that checks out as the solver's search.

The watcher reports a log of moves for every way to read a search from the solver's state. The
report comes from the solver's own process, so none of it is trusted: a reading counts only if, on
every run, it walks a tree once and comes to the answers that were returned.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, groupby, pairwise, zip_longest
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
_IDLE_VISITS = 3
"""A loop that ends before its first move has been seen as it began, once more, and as it ended."""

_Number = Annotated[int, Field(ge=0, lt=2**31, strict=True)]
_Name = Annotated[str, Field(max_length=1000)]


class _Move(NamedTuple):
    depth: _Number
    variable: _Number
    value: _Number
    line: _Number


@dataclass(frozen=True, eq=False)
class _Log:
    names: Annotated[tuple[str, ...], Field(max_length=20_000)]
    """Of the readings that made these moves."""
    guessed: bool
    """Some visit did not show exactly one move, so the moves are partly a guess."""
    choices_only: bool
    """The values that propagation sets are left out."""
    moves: tuple[_Move, ...]


@dataclass(frozen=True)
class _Checkpoint:
    """A place in the code from which the watcher looked."""

    name: _Name
    file: _Name
    is_loop: bool
    visits: _Number
    logs: Annotated[tuple[_Log, ...], Field(max_length=20_000)]


_REPORT: TypeAdapter[list[_Checkpoint]] = TypeAdapter(
    Annotated[list[_Checkpoint], Field(max_length=200)]
)
_NO_MOVES = _Log((), guessed=False, choices_only=False, moves=())

_Key = tuple[str, str]
"""The names of a checkpoint and of one of its readings."""


@dataclass(frozen=True)
class Recovered:
    observations: list[Observation]
    guessed: bool
    """The moves are partly a guess, so they can prove rules but not break them."""
    choices_only: bool
    unsure: frozenset[Rule]
    """The rules that a step of propagation would break, if it were taken for a move."""
    _logs: Sequence[_Log]
    _file: str

    def without_forced_moves(self) -> list[Observation]:
        """With no move that could be a step of propagation."""
        return [
            _with_events(observation, list(_unforced(log.moves, observation)), self._file)
            for observation, log in zip(self.observations, self._logs, strict=True)
        ]


class _Run:
    """One run, and the logs of it that check out."""

    def __init__(self, observation: Observation, report: Any) -> None:
        self.observation, self.checkpoints = observation, _read(report)
        self._root = State(packed_model(observation.instance))
        self.solutions = observation.answer.solutions if observation.answer else ()
        # A run may refute an instance, or solve it by propagation, before it ever recurses.
        self._took_search = not set(self.solutions) <= set(self._root.immediate_solutions())
        self.searched = self._took_search or observation.status is Status.CUT_OFF
        self.logs = {
            (checkpoint.name, name): log
            for checkpoint in self.checkpoints.values()
            for log in checkpoint.logs
            for name in log.names
        }
        self._checked: dict[_Log, _Log | None] = {}

    def log(self, key: _Key) -> _Log | None:
        # Where each visit changes one value in a table, the choices in it are not reported apart.
        changes = self.logs.get((key[0], key[1].partition("\tchoices\t")[0] + "\tchanges"))
        if log := self.logs.get(key, changes if changes and not changes.guessed else None):
            if log not in self._checked:
                self._checked[log] = self._check(log)
            return self._checked[log]
        checkpoint = self.checkpoints.get(key[0])
        is_idle = not checkpoint or (checkpoint.is_loop and checkpoint.visits <= _IDLE_VISITS)
        return _NO_MOVES if is_idle and not self.searched else None

    def conflicts(self, log: _Log) -> int:
        """The moves that are made beneath a conflict."""
        path, found = [self._root], 0
        for depth, variable, value, _ in log.moves:
            found += not path[depth].consistent
            path[depth + 1 :] = [_state_after({variable: value}, path[depth])]
        return found

    def _check(self, log: _Log) -> _Log | None:
        """The log, if it walks a tree once and comes to each of the solutions."""
        root, model = self._root, self._root.model
        if not _walks_a_tree(log.moves, root):
            return None
        # A search by rows, or of half the board, returns images of what it found.
        wanted = [set(model.symmetry.images(solution)) for solution in self.solutions]
        if not wanted or model.size - len(model.givens) <= 1:
            return log
        answers = set().union(*wanted)
        if not log.choices_only:
            log = replace(log, moves=tuple(_with_last_steps(log.moves, root, answers)))
        reached = set(_reached(log.moves, root, answers))
        if log.choices_only and log.moves and len(wanted) == 1 and reached.isdisjoint(answers):
            # Its inference may be stronger than any that the judge knows.
            *_, (_, path) = _ends(log.moves)
            reached.update(filter(_state_after(path or {}, root).has_only_solution, answers))
        return None if any(images.isdisjoint(reached) for images in wanted) else log


class Recovery:
    """Narrows the readings down, run by run, to those that fit every run."""

    def __init__(self) -> None:
        self._runs: list[_Run] = []
        self._candidates: list[_Key] | None = None
        """None until some run has had to search."""
        self._checkpoints: Mapping[str, _Checkpoint] = {}

    @property
    def hopeless(self) -> bool:
        return self._candidates == []

    @property
    def readings(self) -> dict[str, list[str]] | None:
        """Those that are still worth watching, by checkpoint. None is all of them."""
        if self._candidates is None:
            return None
        found: dict[str, list[str]] = {}
        for checkpoint, name in self._candidates:
            found.setdefault(checkpoint, []).append(name)
        return found

    def add(self, observation: Observation, report: Any) -> None:
        """Takes a run that returned or was cut off, and what the watcher saw of it."""
        run = _Run(observation, report)
        self._runs.append(run)
        if self._candidates is not None:
            self._candidates = [key for key in self._candidates if run.log(key)]
        elif run.searched:
            self._checkpoints = run.checkpoints
            self._candidates = [
                key for key in run.logs if all(each.log(key) for each in reversed(self._runs))
            ]

    def best(self) -> list[Recovered]:
        """Of each way of watching, the reading that is most like a search. The surest is first.

        Each has led to an answer, and has been seen to go back.
        """
        answered = [bool(run.solutions) for run in self._runs]
        searches: dict[tuple[_Log, ...], _Checkpoint] = {}
        for key in self._candidates or ():
            logs = tuple(run.log(key) or _NO_MOVES for run in self._runs)
            searches.setdefault(logs, self._checkpoints[key[0]])
        ways: dict[tuple[bool, bool], Recovered] = {}
        for logs in self._best_first(searches):
            guessed, choices_only = _is_guessed(logs), any(log.choices_only for log in logs)
            if (
                (guessed, choices_only) not in ways
                and any(map(_backtracks, logs))
                and any(log.moves for log in compress(logs, answered))
            ):
                file = searches[logs].file
                observations = [
                    _with_events(run.observation, log.moves, file)
                    for run, log in zip(self._runs, logs, strict=True)
                ]
                unsure = _unsure(searches[logs], logs)
                ways[guessed, choices_only] = Recovered(
                    observations, guessed, choices_only, unsure, logs, file
                )
        return list(ways.values())

    def _best_first(self, searches: Iterable[tuple[_Log, ...]]) -> Iterator[tuple[_Log, ...]]:
        """Of those that look equally like a search, a wrong one makes up conflicts."""

        def conflicts(logs: Sequence[_Log]) -> int:
            return sum(run.conflicts(log) for run, log in zip(self._runs, logs, strict=True))

        for _, group in groupby(sorted(searches, key=_most_like_a_search), _most_like_a_search):
            tied = list(group)
            yield from sorted(tied, key=conflicts) if len(tied) > 1 else tied


def _read(report: Any) -> dict[str, _Checkpoint]:
    try:
        checkpoints = _REPORT.validate_python(report)
    except ValidationError:
        return {}
    moves = sum(len(log.moves) for each in checkpoints for log in each.logs)
    return {each.name: each for each in checkpoints} if moves <= _MOST_MOVES else {}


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
        if variable in path or (variable, value) in tried[-1]:
            return False
        if model.givens.get(variable, value) != value:
            return False
        tried[-1].add((variable, value))
        tried.append(set())
        path[variable] = value
    return True


def _ends(moves: Sequence[_Move]) -> Iterator[tuple[_Move, dict[int, int] | None]]:
    """Each move, with its path if the moves turn back or end there."""
    path: list[Try] = []
    for move, following in zip_longest(moves, moves[1:]):
        path[move.depth :] = [(move.variable, move.value)]
        yield move, dict(path) if following is None or following.depth <= move.depth else None


def _reached(moves: Sequence[_Move], root: State, answers: set[Solution]) -> Iterator[Solution]:
    """The solutions that follow, with no more search, where the moves turn back or end."""
    model = root.model
    paths = [path for _, path in _ends(moves) if path] or [{}]
    steps = {step for answer in answers for step in enumerate(answer)}
    for path in paths:
        values = {**model.givens, **path}
        if len(values) == model.size:
            yield tuple(values[variable] for variable in range(model.size))
        elif steps.issuperset(path.items()):
            yield from _state_after(path, root).immediate_solutions()


def _state_after(path: Mapping[int, int], state: State) -> State:
    for variable, value in path.items():
        state = state if variable in state.model.givens else state.child(variable, value)
    return state


def _with_last_steps(
    moves: Sequence[_Move], root: State, answers: set[Solution]
) -> Iterator[_Move]:
    """Many solvers return from their last step, so that the watcher never sees it."""
    model = root.model
    ends = [(move, path and {**model.givens, **path}) for move, path in _ends(moves)]
    endings: dict[tuple[int | None, ...], list[int]] = {}
    if all(len(values or ()) < model.size for _, values in ends):
        for answer in sorted(answers):
            for last, value in enumerate(answer):
                endings.setdefault((*answer[:last], None, *answer[last + 1 :]), []).append(value)
    for move, values in ends:
        yield move
        if values and len(values) == model.size - 1:
            partial = tuple(map(values.get, range(model.size)))
            for value in endings.get(partial, ()):
                yield _Move(move.depth + 1, partial.index(None), value, move.line)


def _unforced(moves: Sequence[_Move], observation: Observation) -> Iterator[_Move]:
    """Without each move that had no other beside it, and that some inference could have made."""
    model = packed_model(observation.instance)
    parents, above = [], [-1]
    for number, move in enumerate(moves):
        parents.append(above[move.depth])
        above[move.depth + 1 :] = [number]
    siblings = Counter(parents)
    path = [(State(model), 0)]  # Each state, and how many of the moves to it are kept.
    for move, parent in zip(moves, parents, strict=True):
        state, kept = path[move.depth]
        pruning, is_given = model.strongest_pruning, move.variable in model.givens
        is_forced = siblings[parent] == 1 and (
            is_given
            or not state.consistent
            or state.refuted(pruning)
            or model.count(state.domains(pruning), move.variable) <= 1
        )
        child = state if is_given else state.child(move.variable, move.value)
        path[move.depth + 1 :] = [(child, kept + (not is_forced))]
        if not is_forced:
            yield move._replace(depth=kept)


def _backtracks(log: _Log) -> bool:
    return any(after.depth <= before.depth for before, after in pairwise(log.moves))


def _switches(logs: Sequence[_Log]) -> int:
    """How often the variable changes between the tries of one level."""
    switches = 0
    for log in logs:
        variables: list[int] = []
        for move in log.moves:
            switches += move.depth < len(variables) and variables[move.depth] != move.variable
            variables[move.depth :] = [move.variable]
    return switches


def _is_guessed(logs: Sequence[_Log]) -> bool:
    """A local that switches between the tries of one level may not be the chosen variable."""
    if any(log.guessed for log in logs):
        return True
    return any(log.choices_only for log in logs) and _switches(logs) > 0


def _most_like_a_search(logs: Sequence[_Log]) -> tuple[bool, bool, int, int]:
    """Sort key: the logs that look most like a search come first.

    An assignment says more than the choices alone, unless it is a guess. A board read with rows
    for columns switches, and a container that lags behind the search misses its dead ends.
    """
    guessed, choices_only = _is_guessed(logs), any(log.choices_only for log in logs)
    return guessed, choices_only != guessed, _switches(logs), -sum(len(x.moves) for x in logs)


def _unsure(checkpoint: _Checkpoint, logs: Sequence[_Log]) -> frozenset[Rule]:
    # Where a function calls itself from two lines, one of them may be making forced moves.
    lines = {move.line for log in logs for move in log.moves if move.depth}
    if len(lines) > 1 or (checkpoint.is_loop and any(log.choices_only for log in logs)):
        return frozenset(Rule)
    # A round of a loop may be a step of propagation as well as one of the search.
    return frozenset([Rule.AC3, Rule.FORWARD_CHECKING] if checkpoint.is_loop else [])


def _with_events(observation: Observation, moves: Sequence[_Move], file: str) -> Observation:
    variables, values = observation.instance.variables, observation.instance.values
    events = [
        Event(variables[move.variable], values[move.value], move.depth, 0, file, move.line)
        for move in moves
    ]
    complete = observation.status is Status.RETURNED
    return replace(observation, events=events, complete=complete, watched=True)
