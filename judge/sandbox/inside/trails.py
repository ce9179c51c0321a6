"""Reads a solver's container as an assignment, in every way that it might be meant.

Each way of reading it leaves a trail of moves. Most are nonsense and end at the first content
that they cannot read; the judge keeps the one that leads to the solver's answers.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

SEQUENCES = (list, tuple, deque)
CONTAINERS = (dict, set, frozenset, *SEQUENCES)
_QUEENS = frozenset([1, "Q", "q", "1", "♛", "♕"])
_LONGEST = 256

Items = list[tuple[object, object]]
State = dict[int, int]


class Reading(NamedTuple):
    shape: str
    keys: str
    values: str
    cursor: str = ""
    """A local that counts the entries in use, for an array that is overwritten, never cleared."""
    shift: int = 0


class Vocabulary:
    """The ways in which a solver may spell the variables and values of one instance."""

    def __init__(self, domains: Mapping[Any, Sequence[Any]]) -> None:
        self.shapes = ["entries", "pairs", "pairs reversed"]
        regions = list(domains)
        colors = list(dict.fromkeys(value for values in domains.values() for value in values))
        self.size = len(regions)
        if regions == colors == list(range(self.size)):
            self.keys = self.values = _numbered(range(self.size), "given")
            self.shapes += ["squares", "squares reversed"]
            return
        self.keys = {
            "names": {name: i for i, name in enumerate(regions)},
            **_numbered(range(self.size), "given"),
            **_numbered(sorted(range(self.size), key=regions.__getitem__), "sorted"),
        }
        self.values = {
            "names": {name: i for i, name in enumerate(colors)},
            **_numbered(range(len(colors)), "given"),
        }

    def readings(self, container: Any, integers: Mapping[str, int]) -> Iterator[Reading]:
        """The ways to read a container that is met at the start of a search."""
        for shape in self.shapes:
            items = self.items(container, shape)
            if items is None:
                continue
            for keys, values in product(self.keys, self.values):
                if shape == "entries" and keys == "names" and not isinstance(container, dict):
                    continue
                yield Reading(shape, keys, values)
                if shape == "entries" and keys.startswith("given") and len(items) >= self.size:
                    for (name, number), shift in product(integers.items(), (-1, 0, 1)):
                        if number + shift in (0, 1):
                            yield Reading(shape, keys, values, name, shift)

    def items(self, container: Any, shape: str) -> Items | None:
        """Keys and values, or None if the container has another shape."""
        if not isinstance(container, CONTAINERS):
            return None
        most = max(_LONGEST, self.size + 1)
        if isinstance(container, dict):
            return list(islice(dict.items(container), most)) if shape == "entries" else None
        members = list(islice(container, most))
        if shape == "entries":
            return list(enumerate(members)) if isinstance(container, SEQUENCES) else None
        pairs = _pairs(members) if shape.startswith("pairs") else _squares(members)
        return [(b, a) for a, b in pairs] if pairs and shape.endswith("reversed") else pairs

    def state(self, items: Items, reading: Reading, used: int) -> State | None:
        """The values of the first `used` variables, or None if this is no assignment."""
        keys, values = self.keys[reading.keys], self.values[reading.values]
        state: State = {}
        for key, content in items:
            # Exact types, so that no method of the solver's is run.
            variable = keys.get(key) if type(key) in (int, str) else None
            if variable is None:
                if reading.shape == "entries" and type(key) is int and reading.keys != "names":
                    continue  # The padding of an array that counts from 1, or is too long.
                return None
            if variable >= used:
                continue
            if type(content) in (int, str) and content in values and variable not in state:
                state[variable] = values[content]
            elif reading.shape != "entries" or not _is_blank(content):
                return None
        return state


class Trail:
    """The moves that turn each state of one reading into the next."""

    def __init__(self) -> None:
        self.moves: list[tuple[int, int, int, int]] = []
        """Depth, variable, value and line."""
        self.steps = 0
        self.rough = False
        """Some step was not exactly one move, so the moves are partly a guess."""
        self._path: list[tuple[int, int]] = []
        self._tried: list[set[tuple[int, int]]] = [set()]

    def advance(self, state: State, line: int, *, must_move: bool, may_jump: bool) -> bool:
        """False if a move is made twice from one path, which no search does."""
        kept = 0
        for variable, value in self._path:
            if state.get(variable) != value:
                break
            kept += 1
        fresh = len(state) - kept
        if fresh > 1 and not may_jump:
            return True
        self.rough |= fresh > 1 or (must_move and not fresh)
        self.steps += fresh > 0
        del self._path[kept:], self._tried[kept + 1 :]
        on_path = dict(self._path)
        for variable, value in state.items():
            if variable in on_path:
                continue
            if (variable, value) in self._tried[-1]:
                return False
            self.moves.append((len(self._path), variable, value, line))
            self._path.append((variable, value))
            self._tried[-1].add((variable, value))
            self._tried.append(set())
        return True


def _numbered(meanings: Sequence[int], order: str) -> dict[str, dict[object, int]]:
    return {f"{order} from {start}": dict(enumerate(meanings, start)) for start in (0, 1)}


def _is_blank(content: object) -> bool:
    if type(content) is int:
        return content <= 0
    return content is None or content is False or type(content) is str


def _pairs(members: list[Any]) -> Items | None:
    if all(isinstance(pair, (list, tuple)) and len(pair) == 2 for pair in members):
        return [(pair[0], pair[1]) for pair in members]
    return None


def _squares(lines: list[Any]) -> Items | None:
    if not all(type(line) in (list, tuple, str) and len(line) <= _LONGEST for line in lines):
        return None
    return [
        (i, j)
        for i, line in enumerate(lines)
        for j, square in enumerate(line)
        if type(square) in (int, bool, str) and square in _QUEENS
    ]
