"""A class with sets of candidates and a list of removals. It traces after forward checking."""

from judge_trace import trace


class Board:
    def __init__(self, grid, diagonal=False):
        self.values = {(r, c): v for r, line in enumerate(grid) for c, v in enumerate(line) if v}
        self.blanks = [(r, c) for r in range(9) for c in range(9) if (r, c) not in self.values]
        self.diagonal = diagonal
        self.near = {a: [b for b in self.blanks if self.sees(a, b)] for a in self.blanks}
        self.domain = {
            a: set(range(1, 10)) - {v for b, v in self.values.items() if self.sees(a, b)}
            for a in self.blanks
        }

    def sees(self, a, b):
        if a == b:
            return False
        if self.diagonal and (a[0] - a[1] == b[0] - b[1] == 0 or sum(a) == sum(b) == 8):
            return True
        return a[0] == b[0] or a[1] == b[1] or (a[0] // 3, a[1] // 3) == (b[0] // 3, b[1] // 3)

    def search(self, mrv):
        waiting = [cell for cell in self.blanks if cell not in self.values]
        if not waiting:
            return self.values
        cell = min(waiting, key=lambda x: len(self.domain[x])) if mrv else waiting[0]
        for v in list(self.domain[cell]):
            self.values[cell] = v
            hit = [x for x in self.near[cell] if x not in self.values and v in self.domain[x]]
            for x in hit:
                self.domain[x].remove(v)
            if all(self.domain[x] for x in hit):
                trace(cell, v)
                if self.search(mrv):
                    return self.values
            for x in hit:
                self.domain[x].add(v)
            del self.values[cell]
        return None


def solve(grid):
    return Board(grid).search(mrv=False)


def with_mrv(grid):
    return Board(grid).search(mrv=True)


def diagonal(grid):
    return Board(grid, diagonal=True).search(mrv=True)
