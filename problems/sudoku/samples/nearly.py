"""Each task is nearly right.

`backtracking` forgets the boxes. `heuristics` sorts the cells once, before the search. `ac3` looks
only at the peers of the cell just filled, which is forward checking.
"""

from judge_trace import trace


def candidates(grid, row, column, boxes=True):
    used = set(grid[row]) | {line[column] for line in grid}
    if boxes:
        top, left = row - row % 3, column - column % 3
        used |= {grid[top + i][left + j] for i in range(3) for j in range(3)}
    return [digit for digit in range(1, 10) if digit not in used]


def empty_cells(grid):
    return [(row, column) for row in range(9) for column in range(9) if grid[row][column] == 0]


def fill(grid, cells, choose, boxes=True, look_ahead=False):
    if not cells:
        return True
    row, column = choose(cells)
    rest = [cell for cell in cells if cell != (row, column)]
    for digit in candidates(grid, row, column, boxes):
        trace((row, column), digit)
        grid[row][column] = digit
        alive = not look_ahead or all(candidates(grid, *cell) for cell in rest)
        if alive and fill(grid, rest, choose, boxes, look_ahead):
            return True
    grid[row][column] = 0
    return False


def backtracking(grid):
    return fill(grid, empty_cells(grid), lambda cells: cells[0], boxes=False)


def heuristics(grid):
    cells = sorted(empty_cells(grid), key=lambda cell: len(candidates(grid, *cell)))
    return fill(grid, cells, lambda cells: cells[0], look_ahead=True)


def ac3(grid):
    def fewest(cells):
        return min(cells, key=lambda cell: len(candidates(grid, *cell)))

    return fill(grid, empty_cells(grid), fewest)
