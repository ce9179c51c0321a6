"""Breaks MRV's ties by the number of all peers, which is 20 for every cell."""

from judge_trace import trace


class Cell:
    def __init__(self, row, col, value):
        self.row, self.col, self.value = row, col, value
        self.box = (row // 3, col // 3)
        self.peers = []

    def domain(self):
        return sorted(set(range(1, 10)) - {peer.value for peer in self.peers})


def backtrack(cells):
    unassigned = [cell for cell in cells if cell.value == 0]
    if not unassigned:
        return True
    cell = min(unassigned, key=lambda x: (len(x.domain()), -len(x.peers)))
    for value in cell.domain():
        trace((cell.row, cell.col), value)
        cell.value = value
        if backtrack(unassigned):
            return True
        cell.value = 0
    return False


def solve(grid):
    cells = [Cell(r, c, grid[r][c]) for r in range(9) for c in range(9)]
    for a in cells:
        a.peers = [
            b for b in cells if b is not a and (a.row == b.row or a.col == b.col or a.box == b.box)
        ]
    return (
        [[cell.value for cell in cells[r : r + 9]] for r in range(0, 81, 9)]
        if backtrack(cells)
        else None
    )
