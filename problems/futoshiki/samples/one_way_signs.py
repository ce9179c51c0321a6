"""A sign binds both its cells. This solver looks at it only from the smaller one."""

from judge_trace import trace


def candidates(grid, signs, row, column):
    found = set(range(1, len(grid) + 1)) - set(grid[row]) - {line[column] for line in grid}
    for smaller, (r, c) in signs:
        if smaller == (row, column) and grid[r][c]:
            found = {digit for digit in found if digit < grid[r][c]}
    return sorted(found)


def solutions(grid, signs):
    side = range(len(grid))
    left = {(r, c): candidates(grid, signs, r, c) for r in side for c in side if not grid[r][c]}
    if not left:
        yield [row[:] for row in grid]
        return
    row, column = min(left, key=lambda cell: len(left[cell]))
    for digit in left[row, column]:
        trace((row, column), digit)
        grid[row][column] = digit
        yield from solutions(grid, signs)
        grid[row][column] = 0


def solve(grid, signs):
    return next(solutions(grid, signs), None)


def solve_all(grid, signs):
    return list(solutions(grid, signs))
