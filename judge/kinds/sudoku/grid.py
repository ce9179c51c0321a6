"""The shape of a grid: its units, and the changes that keep a puzzle the same puzzle.

Cells are numbered row by row from 0. A *unit* is a row, a column, a box or a long diagonal, and
the *peers* of a cell are the other cells of its units.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from math import isqrt
from random import Random
from typing import NamedTuple

SIZES = (4, 9)
SIZE_BY_CELLS = {size * size: size for size in SIZES}


class Unit(NamedTuple):
    sort: str
    """`row`, `column`, `box` or `diagonal`."""
    cells: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Grid:
    size: int
    diagonal: bool
    units: tuple[Unit, ...]
    peers: tuple[tuple[int, ...], ...]

    def shared_unit(self, first: int, second: int) -> Unit:
        return next(unit for unit in self.units if first in unit.cells and second in unit.cells)

    def clash(self, digits: Sequence[int]) -> tuple[int, int] | None:
        """The first two peers that hold the same digit."""
        filled = ([cell for cell in unit.cells if digits[cell]] for unit in self.units)
        pairs = (pair for cells in filled for pair in combinations(cells, 2))
        return next(((a, b) for a, b in pairs if digits[a] == digits[b]), None)

    def legal(self, digits: Sequence[int], cell: int) -> list[int]:
        """The digits that no peer of this cell holds."""
        taken = {digits[peer] for peer in self.peers[cell]}
        return [digit for digit in range(1, self.size + 1) if digit not in taken]

    def disguise(self, digits: Sequence[int], random: Random) -> list[int]:
        """The same puzzle, with its digits renamed and its rows and columns moved."""
        size = self.size
        rows = self._line_order(random)
        # The diagonals stay diagonals only if the columns move as the rows do, or mirrored.
        columns = rows[:: random.choice((1, -1))] if self.diagonal else self._line_order(random)
        down, across = random.choice(((size, 1), (1, size)))
        names = [0, *random.sample(range(1, size + 1), size)]
        return [names[digits[row * down + column * across]] for row in rows for column in columns]

    def _line_order(self, random: Random) -> list[int]:
        """An order of the rows that keeps those of one box together."""
        box, last = isqrt(self.size), self.size - 1
        while True:
            bands = random.sample(range(box), box)
            order = [band * box + i for band in bands for i in random.sample(range(box), box)]
            if not self.diagonal or order == [last - line for line in reversed(order)]:
                return order


@cache
def grid_of(size: int, diagonal: bool) -> Grid:
    box, lines = isqrt(size), range(size)
    corners = [row * size + column for row in lines[::box] for column in lines[::box]]
    in_box = [row * size + column for row in range(box) for column in range(box)]
    units = [
        *(Unit("row", tuple(row * size + i for i in lines)) for row in lines),
        *(Unit("column", tuple(i * size + column for i in lines)) for column in lines),
        *(Unit("box", tuple(corner + i for i in in_box)) for corner in corners),
    ]
    if diagonal:
        units.append(Unit("diagonal", tuple(i * size + i for i in lines)))
        units.append(Unit("diagonal", tuple(i * size + size - 1 - i for i in lines)))
    peers = (
        sorted({peer for unit in units if cell in unit.cells for peer in unit.cells} - {cell})
        for cell in range(size * size)
    )
    return Grid(size, diagonal, tuple(units), tuple(map(tuple, peers)))
