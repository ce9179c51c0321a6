"""A right solution: one search, with the choice of cell and the inference as its arguments."""

from judge_trace import trace

CELLS = [(row, column) for row in range(9) for column in range(9)]
PEERS = {
    (r, c): [
        (row, column)
        for row, column in CELLS
        if (row, column) != (r, c)
        and (row == r or column == c or (row // 3, column // 3) == (r // 3, c // 3))
    ]
    for r, c in CELLS
}


def pencil_marks(grid):
    """For each empty cell, row by row, the digits that no peer holds."""
    return {
        (r, c): set(range(1, 10)) - {grid[row][column] for row, column in PEERS[r, c]}
        for r, c in CELLS
        if not grid[r][c]
    }


def first_cell(marks):
    return next(iter(marks))


def fewest_marks(marks):
    return min(marks, key=lambda cell: len(marks[cell]))


def rub_out(marks, cell, digit):
    """Takes the digit from the cell's peers, and returns those that had it."""
    losers = [peer for peer in PEERS[cell] if digit in marks.get(peer, ())]
    for peer in losers:
        # A new set, since the states further up share the old one.
        marks[peer] = marks[peer] - {digit}
    return losers


def no_inference(marks, changed):
    return True


def forward_check(marks, changed):
    return all(marks[cell] for cell in changed)


def propagate(marks, changed):
    """AC-3. Between two cells that must differ, only a cell's last digit rules anything out."""
    while changed:
        cell = changed.pop()
        if not marks[cell]:
            return False
        if len(marks[cell]) == 1:
            changed += rub_out(marks, cell, min(marks[cell]))
    return True


def search(grid, marks, choose, infer):
    if not marks:
        return True
    cell = row, column = choose(marks)
    for digit in sorted(marks[cell]):
        trace((row, column), digit)
        grid[row][column] = digit
        rest = {other: left for other, left in marks.items() if other != cell}
        if infer(rest, rub_out(rest, cell, digit)) and search(grid, rest, choose, infer):
            return True
    grid[row][column] = 0
    return False


def solve(grid, choose, infer):
    marks = pencil_marks(grid)
    return grid if infer(marks, list(marks)) and search(grid, marks, choose, infer) else None


def backtracking(grid):
    return solve(grid, first_cell, no_inference)


def heuristics(grid):
    return solve(grid, fewest_marks, forward_check)


def ac3(grid):
    return solve(grid, fewest_marks, propagate)
