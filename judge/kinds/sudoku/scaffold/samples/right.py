"""The cell with the fewest digits first, with forward checking. For grids of either size."""

from math import isqrt

from judge_trace import trace


def without(marks, cell, digit, box):
    """The pencil marks of the other cells, once this one holds the digit."""
    row, column = cell
    return {
        (r, c): left - {digit}
        if r == row or c == column or (r // box, c // box) == (row // box, column // box)
        else left
        for (r, c), left in marks.items()
        if (r, c) != cell
    }


def search(grid, marks, box):
    if not marks:
        return grid
    row, column = min(marks, key=lambda cell: len(marks[cell]))
    for digit in marks[row, column]:
        trace((row, column), digit)
        grid[row][column] = digit
        rest = without(marks, (row, column), digit, box)
        if all(rest.values()) and search(grid, rest, box):
            return grid
    return None


def solve(grid):
    size, box = len(grid), isqrt(len(grid))
    cells = [(row, column) for row in range(size) for column in range(size)]
    marks = dict.fromkeys(cells, frozenset(range(1, size + 1)))
    for row, column in cells:
        if grid[row][column]:
            marks = without(marks, (row, column), grid[row][column], box)
    return search(grid, marks, box)
