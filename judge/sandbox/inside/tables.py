"""Sees any container as a table, with a row for each item and a column for each of its fields.

A dict, a list of pairs, a grid of cell objects and a chain of nodes then differ only in which
column names the variables and which one holds their values.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from itertools import islice
from types import ModuleType
from typing import Any

from .scopes import COLLECTIONS, SEQUENCES, Address, Token, at, fields, token, without_numpy

PLACE: Address = ("place",)
"""The column of each item's index, or in a grid of its row and column."""
KEY: Address = ("key",)
_ORDERED = (*SEQUENCES, str, bytes, bytearray, array, range)
_MARKS = frozenset([1, "Q", "q", "1", "♛", "♕"])
_PLAIN = frozenset([int, str, type(None)])
_MOST_COLUMNS = 24
_MOST_FIELDS_OF_A_LINK = 6

Table = dict[Address, tuple[Token, ...]]
"""The columns, each by the way from a row to its entry."""
_Rows = dict[str, Sequence[Any]]
"""The first step of those ways: `place`, `key` and `item`."""


class Tables:
    """Reads containers for an instance with so many variables and values."""

    def __init__(self, size: int, width: int, has_cells: bool) -> None:
        self._size, self._width, self._has_cells = size, width, has_cells
        self._most_rows = max(size, width) + 2

    def shapes(self, value: Any) -> Iterator[Any]:
        """The ways to take rows from it: a word, or for a chain the field that links it."""
        value = without_numpy(value)
        if type(value) in (str, bytes):
            if len(value) in (self._size, self._width):
                yield "items"
        elif issubclass(type(value), (*COLLECTIONS, *_ORDERED)):
            yield "items"
            if self._has_cells:
                if value and self._rows(value, "grid"):
                    yield "grid"
            elif len(value) >= min(self._size, self._width):
                yield from (shape for shape in ("marks", "groups") if self._rows(value, shape))
        parts = {} if type(value) in (list, dict, type, ModuleType) else fields(value)
        if 1 < len(parts) <= _MOST_FIELDS_OF_A_LINK:
            yield from ((name,) for name, x in parts.items() if x is None or type(x) is type(value))

    def read(self, container: Any, shape: Any, columns: Sequence[Address] | None) -> Table:
        """With all its columns, unless some are named. Empty if it has another shape now."""
        rows = self._rows(without_numpy(container), shape)
        if not rows or not rows["place"]:
            return {}
        table = {}
        for column in _columns(rows) if columns is None else columns:
            entries = rows.get(column[0], ())
            if way := column[1:]:
                entries = [at(entry, way) for entry in entries]
            plain = column == PLACE or _PLAIN.issuperset(map(type, entries))
            table[column] = tuple(entries if plain else map(token, entries))
        return table

    def _rows(self, container: Any, shape: Any) -> _Rows | None:
        if type(shape) is tuple:
            return self._items(self._chain(container, shape))
        outer = self._items(container)
        if shape == "items" or not outer:
            return outer
        places: list[Any] = []
        items: list[Any] = []
        for i, line in zip(map(token, outer.get("key", outer["place"])), outer["item"]):  # noqa: B905
            inner = self._items(without_numpy(line))
            if inner is None or (shape == "groups" and type(line) is str):
                return None
            if shape == "grid":
                places += [(i, j) for j in map(token, inner.get("key", inner["place"]))]
                items += inner["item"]
                if len(items) > 2 * self._size:
                    return None
            else:
                found = inner["item"] if shape == "groups" else _marked(inner["item"])
                places += [i] * len(found)
                items += found
        return {"place": places, "item": items} if len(items) <= 2 * self._size else None

    def _items(self, container: Any) -> _Rows | None:
        cls = type(container)
        if issubclass(cls, _ORDERED):  # An array may be longer than it needs to be.
            items = list(islice(container, self._most_rows))
            return {"place": range(len(items)), "item": items}
        if not issubclass(cls, COLLECTIONS) or len(container) > self._most_rows:
            return None
        places = range(len(container))
        if issubclass(cls, dict):
            keys, items = list(dict.keys(container)), list(dict.values(container))
            return {"place": places, "key": keys, "item": items}
        return {"place": places, "item": list(container)}

    def _chain(self, last: Any, link: Address) -> list[Any]:
        nodes: list[Any] = []
        node = last
        while node is not None and type(node) is type(last) and len(nodes) < self._most_rows:
            nodes.append(node)
            node = at(node, link)
        return nodes[::-1]


def _columns(rows: _Rows) -> list[Address]:
    found: list[tuple[Address, Any]] = [((name,), entries[-1]) for name, entries in rows.items()]
    for column, sample in found:
        # The items of a list of candidates or of neighbours are no fields.
        is_record = len(column) == 1 or not issubclass(type(sample), SEQUENCES)
        if len(column) < 3 and is_record:
            found += [
                ((*column, name), part) for name, part in fields(sample).items() if name != -1
            ]
    return [column for column, _ in found[:_MOST_COLUMNS]]


def _marked(line: Sequence[Any]) -> list[int]:
    return [j for j, x in enumerate(line) if type(x) in (int, bool, float, str) and x in _MARKS]
