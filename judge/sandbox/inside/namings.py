"""What a solver may call the variables and the values.

Some namings are usual, such as numbers in the order given. Any other is learnt from the solver: to
give its answer it must keep a table with the instance's names in one column and its own in another.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import permutations, product
from typing import Any

from .scopes import Address, Token
from .tables import Table

Naming = dict[Token, int]
"""The index of each variable, or of each value, by what a solver may call it."""
Column = tuple[Address, ...]
"""One column or local, or the two that hold a row and a column."""

_LONG = 8


class Namings:
    """The namings of one instance, each by a title that is the same on every instance."""

    def __init__(self, watch: Mapping[str, Any]) -> None:
        variables, values = watch["variables"], watch["values"]
        self.size, self.width = len(variables), len(values)
        self.givens: Mapping[int, int] = watch["givens"]
        self.domains: Sequence[Sequence[int]] = watch["domains"]
        self._free = [index for index in range(self.size) if index not in self.givens]
        self.has_cells = all(map(_is_cell, variables))
        self.variables = _usual(variables)
        if self.givens:
            self.variables["blanks"] = dict(enumerate(self._free))
        if self.has_cells and variables:
            self.variables.update(_cell_namings(variables))
        self.values = _usual(values)
        for title, naming in list(self.values.items()):
            if all(type(number) is int and 0 <= number < 256 for number in naming):
                self.values[f"bit {title}"] = {1 << number: i for number, i in naming.items()}
                self.values[f"text {title}"] = {str(number): i for number, i in naming.items()}
        self._usual = dict(self.variables), dict(self.values)

    def learn(self, title: str, table: Table) -> None:
        """Adds the namings that a table of the solver's defines."""
        rows = max(map(len, table.values()), default=0)
        for namings, usual, needed, most in (
            (self.variables, self._usual[0], self._free, self.size),
            (self.values, self._usual[1], range(self.width), self.width),
        ):
            if not len(needed) <= rows <= most + 1:
                continue
            columns = {
                column: tokens
                for column, tokens in self.with_pairs(table)
                if len(set(tokens)) == rows and len(set(map(type, tokens[1:]))) == 1
            }
            for (known, tokens), (how, naming) in product(columns.items(), usual.items()):
                meanings = list(map(naming.get, tokens))
                for own, names in columns.items() if set(meanings).issuperset(needed) else ():
                    pairs = zip(names, meanings)  # noqa: B905
                    learnt = {name: i for name, i in pairs if i is not None}
                    if set(own).isdisjoint(known) and _is_new(learnt, usual):
                        namings[f"{title} {own!a} for {known!a} {how}"] = learnt

    def with_pairs(
        self, columns: Mapping[Address, Sequence[Token]]
    ) -> Iterator[tuple[Column, Sequence[Token]]]:
        """Each column, and each two fields of one record that could be a row and a column."""
        for address, tokens in columns.items():
            yield (address,), tokens
        if self.has_cells:
            numbers = [a for a, each in columns.items() if int in map(type, each)]
            for a, b in permutations(numbers, 2):
                if a[:-1] == b[:-1]:
                    pairs = zip(columns[a], columns[b])  # noqa: B905
                    yield (a, b), [None if None in pair else pair for pair in pairs]


def fitting(
    namings: Mapping[str, Naming], tokens: Collection[Token], unknown: int
) -> list[tuple[list[str], Naming]]:
    """Those that know some tokens, and all but `unknown`. Any that agree on them come as one."""
    found: dict[frozenset[tuple[Token, int]], list[str]] = {}
    for title, naming in namings.items():
        known = naming.keys() & tokens
        if known and len(tokens) - len(known) <= unknown:
            found.setdefault(frozenset([(each, naming[each]) for each in known]), []).append(title)
    return [(titles, dict(pairs)) for pairs, titles in found.items()]


def _is_new(naming: Naming, usual: Mapping[str, Naming]) -> bool:
    """It is no usual naming, and gives the instance's own words no other meaning."""
    if any(type(name) is not int and name in usual["own"] for name in naming):
        return False
    # A short one may be like a usual naming by chance, and differ on the next instance.
    return len(naming) < _LONG or not any(naming.items() <= x.items() for x in usual.values())


def _is_cell(name: Any) -> bool:
    return type(name) is tuple and list(map(type, name)) == [int, int]


def _usual(names: Sequence[Any]) -> dict[str, Naming]:
    """By the names themselves, and by their places in the order given or in sorted order."""
    orders: dict[str, Sequence[int]] = {"given": range(len(names))}
    kinds = set(map(type, names))
    if kinds == {str} or (kinds == {int} and max(names) - min(names) >= len(names)):
        orders["sorted"] = sorted(range(len(names)), key=names.__getitem__)
    namings: dict[str, Naming] = {"own": {name: i for i, name in enumerate(names)}}
    for title, order in orders.items():
        namings.update({f"{title} from {first}": dict(enumerate(order, first)) for first in (0, 1)})
    return namings


def _cell_namings(cells: Sequence[tuple[int, int]]) -> dict[str, Naming]:
    width = max(column for _, column in cells) + 1
    names: dict[str, list[Token]] = {
        "from 1": [(row + 1, column + 1) for row, column in cells],
        "column first": [(column, row) for row, column in cells],
        "A1": [f"{chr(ord('A') + row % 26)}{column + 1}" for row, column in cells],
    }
    if list(cells) != [divmod(place, width) for place in range(len(cells))]:
        names["row by row"] = [row * width + column for row, column in cells]
    return {title: {name: i for i, name in enumerate(each)} for title, each in names.items()}
