"""What it calls AC-3 revises the neighbours of the new cell, and stops there.

`unheeded` goes row by row, and does not notice when a domain is emptied.
"""

from judge_trace import trace


class Board:
    def __init__(self, grid, signs):
        self.n, self.signs = len(grid), signs
        self.cells = [(i, j) for i in range(self.n) for j in range(self.n)]
        self.domain = {cell: set(range(1, self.n + 1)) for cell in self.cells}
        self.value = {}
        self.possible = True
        for i, j in self.cells:
            if grid[i][j]:
                self.possible &= grid[i][j] in self.domain[i, j]
                self.value[i, j] = grid[i][j]
                self.ac3((i, j))

    def ac3(self, cell):
        v, removed = self.value[cell], []
        for other in self.cells:
            if other in self.value or (other[0] != cell[0] and other[1] != cell[1]):
                continue
            below, above = (other, cell) in self.signs, (cell, other) in self.signs
            for w in list(self.domain[other]):
                if w == v or (below and w > v) or (above and w < v):
                    self.domain[other].remove(w)
                    removed.append((other, w))
        return removed

    def backtrack(self, careful):
        left = [cell for cell in self.cells if cell not in self.value]
        if not left:
            return dict(self.value)
        cell = min(left, key=lambda each: len(self.domain[each])) if careful else left[0]
        for v in sorted(self.domain[cell]):
            self.value[cell] = v
            trace(cell, v)
            removed = self.ac3(cell)
            alive = not careful or all(self.domain[other] for other, _ in removed)
            if alive and (solution := self.backtrack(careful)):
                return solution
            for other, w in removed:
                self.domain[other].add(w)
            del self.value[cell]
        return None


def solve(grid, signs):
    board = Board(grid, signs)
    return board.backtrack(careful=True) if board.possible else None


def unheeded(grid, signs):
    board = Board(grid, signs)
    return board.backtrack(careful=False) if board.possible else None
