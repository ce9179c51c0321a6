"""The reference as a Sudoku solver. This file runs inside a sandbox."""

from functools import cache
from math import isqrt
from typing import Any

from reference import assuming, coloring

Cell = tuple[int, int]


def solve(search: Any, goal: str, grid: list[list[int]], diagonal: bool = False) -> Any:
    lines = range(len(grid))
    peers = _peers(len(grid), diagonal)
    givens = {(row, column): grid[row][column] for row, column in peers if grid[row][column]}
    csp = assuming(coloring(peers, range(1, len(grid) + 1)), givens)
    grids = (
        [[grid[row][column] or found[row, column] for column in lines] for row in lines]
        for found in search(csp)
    )
    return next(grids, None) if goal == "one" else list(grids)


@cache
def _peers(size: int, diagonal: bool) -> dict[Cell, list[Cell]]:
    box = isqrt(size)
    cells = [(row, column) for row in range(size) for column in range(size)]

    def share_unit(row: int, column: int, other_row: int, other_column: int) -> bool:
        return (
            row == other_row
            or column == other_column
            or (row // box, column // box) == (other_row // box, other_column // box)
            or (diagonal and row == column and other_row == other_column)
            or (diagonal and row + column == other_row + other_column == size - 1)
        )

    return {a: [b for b in cells if a != b and share_unit(*a, *b)] for a in cells}


# Importing is not timed, and a student may work the peers out there too.
_peers(9, False)
_peers(9, True)
