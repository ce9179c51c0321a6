"""The cells are sorted once, by their candidates at the start. MRV counts again at every step."""

from judge_trace import trace


def candidates(grid, signs, row, column):
    found = set(range(1, len(grid) + 1)) - set(grid[row]) - {line[column] for line in grid}
    for (a, b), (c, d) in signs:
        if (a, b) == (row, column) and grid[c][d]:
            found = {digit for digit in found if digit < grid[c][d]}
        if (c, d) == (row, column) and grid[a][b]:
            found = {digit for digit in found if digit > grid[a][b]}
    return sorted(found)


def search(grid, signs, cells):
    if not cells:
        yield [row[:] for row in grid]
        return
    row, column = cells[0]
    for digit in candidates(grid, signs, row, column):
        trace((row, column), digit)
        grid[row][column] = digit
        if all(candidates(grid, signs, *cell) for cell in cells[1:]):
            yield from search(grid, signs, cells[1:])
        grid[row][column] = 0


def solutions(grid, signs):
    side = range(len(grid))
    cells = [(r, c) for r in side for c in side if not grid[r][c]]
    cells.sort(key=lambda cell: len(candidates(grid, signs, *cell)))
    return search(grid, signs, cells)


def solve(grid, signs):
    return next(solutions(grid, signs), None)


def solve_all(grid, signs):
    return list(solutions(grid, signs))
