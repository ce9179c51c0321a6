"""The ways in which a solver's container may hold an assignment.

The watcher cannot know which container is the assignment, nor how it is meant, so it tries every
layout on every container. Variables and values leave here as indexes into those that it was told.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

_SEQUENCES = (list, tuple, deque)
COLLECTIONS = (dict, set, frozenset, *_SEQUENCES)
_MARKS = frozenset([1, "Q", "q", "1", "♛", "♕"])
_LONGEST = 256

Items = list[tuple[object, object]]
Assignment = dict[int, int]
Naming = dict[object, int]
"""The index of each variable, or of each value, by what a solver may call it."""


class Layout(NamedTuple):
    shape: str
    """entries: container[variable] is the value. grid: container[row][column] is the value.
    pairs: it holds (variable, value). marks: container[variable][value] is marked."""
    keys: str
    """Which naming the variables have."""
    values: str
    """Which naming the values have."""
    counter: str = ""
    """A local that counts the entries in use, for an array that is overwritten, never cleared."""
    shift: int = 0
    """What must be added to the counter."""


class Reader:
    """Reads containers as assignments for one instance."""

    def __init__(
        self, variables: Sequence[Any], values: Sequence[Any], givens: Mapping[int, int]
    ) -> None:
        self.size, self.givens = len(variables), givens
        self.has_cells = all(
            type(name) is tuple and list(map(type, name)) == [int, int] for name in variables
        )
        self.keys = _namings(variables)
        self.values = _namings(values)
        self.shapes = ["entries", "pairs", "pairs reversed"]
        if all(type(name) is str for name in variables):
            self.keys.update(
                _numbered(sorted(range(self.size), key=variables.__getitem__), "sorted")
            )
        if all(type(value) is int for value in values):
            self.values["text"] = {str(value): i for i, value in enumerate(values)}
        if list(variables) == list(values) == list(range(self.size)):
            self.shapes += ["marks", "marks reversed"]
        if self.has_cells and variables:
            self.shapes.append("grid")
            self.keys.update(_cell_namings(variables, self.keys["given from 0"]))
        self._key_types = {keys: set(map(type, naming)) for keys, naming in self.keys.items()}
        in_order = _numbered(range(self.size), "").values()
        self._in_order = {keys for keys, naming in self.keys.items() if naming in in_order}

    def is_container(self, value: object) -> bool:
        """A grid may be one string, with a character for each cell."""
        if type(value) is str:
            return self.has_cells and len(value) == self.size
        return isinstance(value, COLLECTIONS)

    def layouts(self, container: Any, integers: Mapping[str, int]) -> Iterator[Layout]:
        """Those that a container may have, which is met at the start of a search."""
        for shape in self.shapes:
            items = self.items(container, shape)
            if items is None:
                continue
            for keys, values in product(self.keys, self.values):
                if shape == "grid" and tuple not in self._key_types[keys]:
                    continue
                is_array = shape == "entries" and not isinstance(container, dict)
                if is_array and int not in self._key_types[keys]:
                    continue
                yield Layout(shape, keys, values)
                if shape == "entries" and keys in self._in_order and len(items) >= self.size:
                    for (name, number), shift in product(integers.items(), (-1, 0, 1)):
                        if number + shift in (0, 1):
                            yield Layout(shape, keys, values, name, shift)

    def items(self, container: Any, shape: str) -> Items | None:
        """Keys and their contents, or None if the container has another shape."""
        if not self.is_container(container):
            return None
        most = max(_LONGEST, self.size + 1)
        if isinstance(container, dict):
            return list(islice(dict.items(container), most)) if shape == "entries" else None
        members = list(islice(container, most))
        if shape == "entries":
            return None if isinstance(container, (set, frozenset)) else list(enumerate(members))
        if shape.startswith("pairs"):
            items = _pairs(members)
        elif type(container) is str or not all(map(_is_row, members)):
            return None
        elif shape == "grid":
            return [((i, j), cell) for i, row in enumerate(members) for j, cell in enumerate(row)]
        else:
            items = _marked(members)
        return [(b, a) for a, b in items] if items and shape.endswith("reversed") else items

    def assignment(self, items: Items, layout: Layout, used: int) -> Assignment | None:
        """The values of the first `used` variables, or None if this is no assignment."""
        keys, values = self.keys[layout.keys], self.values[layout.values]
        has_blanks = layout.shape in ("entries", "grid")
        assignment: Assignment = {}
        for key, content in items:
            variable = keys.get(key) if type(key) in (int, str) else look_up(keys, key)
            if variable is None:
                is_index = type(key) is int and int in self._key_types[layout.keys]
                if layout.shape == "grid" or (has_blanks and is_index):
                    continue  # The padding of an array that counts from 1, or is too long.
                return None
            if variable >= used:
                continue
            value = values.get(content) if type(content) in (int, str) else look_up(values, content)
            if value is not None and variable not in assignment:
                assignment[variable] = value
            elif not has_blanks or not _is_blank(content):
                return None
        if any(assignment.get(variable, value) != value for variable, value in self.givens.items()):
            return None
        return assignment


def look_up(naming: Naming, name: Any) -> int | None:
    """Only exact types are hashed, so that no method of the solver's is run."""
    if type(name) in (int, str):
        return naming.get(name)
    if type(name) is tuple and len(name) == 2 and type(name[0]) is type(name[1]) is int:
        return naming.get(name)  # A cell: the commonest, so it has a short way.
    if type(name) is list or isinstance(name, tuple):
        parts = tuple(tuple.__iter__(name) if isinstance(name, tuple) else name[:_LONGEST])
        if all(map(_is_plain, parts)):
            return naming.get(parts)
    return None


def _is_plain(name: Any) -> bool:
    return type(name) in (int, str) or (type(name) is tuple and all(map(_is_plain, name)))


def _namings(names: Sequence[Any]) -> dict[str, Naming]:
    """By the names themselves, and by their places where that is not the same."""
    own: Naming = {name: i for i, name in enumerate(names)}
    numbered = _numbered(range(len(names)), "given")
    return {"own": own, **{title: each for title, each in numbered.items() if each != own}}


def _numbered(meanings: Sequence[int], order: str) -> dict[str, Naming]:
    return {f"{order} from {start}": dict(enumerate(meanings, start)) for start in (0, 1)}


def _cell_namings(cells: Sequence[tuple[int, int]], by_place: Naming) -> dict[str, Naming]:
    width = max(column for _, column in cells) + 1
    names: dict[str, list[object]] = {
        "from 1": [(row + 1, column + 1) for row, column in cells],
        "column first": [(column, row) for row, column in cells],
        "A1": [f"{chr(ord('A') + row % 26)}{column + 1}" for row, column in cells],
        "row by row": [row * width + column for row, column in cells],
    }
    namings = {title: {name: i for i, name in enumerate(each)} for title, each in names.items()}
    return {title: naming for title, naming in namings.items() if naming != by_place}


def _is_blank(content: object) -> bool:
    if type(content) is int:
        return content <= 0
    return content is None or content is False or type(content) is str


def _is_row(row: Any) -> bool:
    return type(row) in (list, tuple, str) and len(row) <= _LONGEST


def _pairs(members: list[Any]) -> Items | None:
    if all(isinstance(pair, (list, tuple)) and len(pair) == 2 for pair in members):
        return [(pair[0], pair[1]) for pair in members]
    return None


def _marked(rows: list[Any]) -> Items:
    return [
        (i, j)
        for i, row in enumerate(rows)
        for j, square in enumerate(row)
        if type(square) in (int, bool, str) and square in _MARKS
    ]
