"""Prefers a cell with none, one or two digits, in that order, and tells no larger counts apart."""

from judge_trace import trace


def allowed(grid, y, x):
    square = [grid[y - y % 3 + k // 3][x - x % 3 + k % 3] for k in range(9)]
    return sorted({*range(1, 10)} - {*grid[y], *square, *(line[x] for line in grid)})


def solve(grid):
    todo = {(y, x): allowed(grid, y, x) for y in range(9) for x in range(9) if not grid[y][x]}
    if not todo:
        return True
    easy = [cell for count in (0, 1, 2) for cell in todo if len(todo[cell]) == count]
    y, x = (easy or list(todo))[0]
    for n in todo[y, x]:
        trace((y, x), n)
        grid[y][x] = n
        if solve(grid):
            return True
    grid[y][x] = 0
    return False
