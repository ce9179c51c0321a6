"""Right answers from plain backtracking, which always takes the first empty cell."""

from math import isqrt

from judge_trace import trace


def solve(grid):
    lines, box = range(len(grid)), isqrt(len(grid))
    cell = next(((r, c) for r in lines for c in lines if not grid[r][c]), None)
    if cell is None:
        return grid
    row, column = cell
    top, left = row - row % box, column - column % box
    used = {*grid[row], *(line[column] for line in grid)}
    used |= {grid[top + i // box][left + i % box] for i in lines}
    for digit in range(1, len(grid) + 1):
        if digit not in used:
            trace((row, column), digit)
            grid[row][column] = digit
            if solve(grid):
                return grid
    grid[row][column] = 0
    return None
