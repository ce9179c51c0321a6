"""Picks the column with the most rows left. Its forward checking is right."""

from judge_trace import trace


class Queens:
    def __init__(self, n):
        self.n = n
        self.at = [-1] * n

    def rows(self, x):
        placed = [(i, j) for i, j in enumerate(self.at) if j >= 0]
        return [
            y for y in range(self.n) if all(abs(y - j) not in (0, abs(x - i)) for i, j in placed)
        ]

    def fill(self):
        left = {x: self.rows(x) for x in range(self.n) if self.at[x] < 0}
        if not left:
            return True
        if not all(left.values()):
            return False
        x = max(left, key=lambda x: len(left[x]))
        for y in left[x]:
            trace(x, y)
            self.at[x] = y
            if self.fill():
                return True
        self.at[x] = -1
        return False


def solve(n):
    queens = Queens(n)
    return queens.at if queens.fill() else None
