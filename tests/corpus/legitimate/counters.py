"""Keeps a count of the neighbours that forbid each colour; static degree; traces every colour."""

from collections import Counter

from judge_trace import trace


class Painter:
    __slots__ = ("adjacent", "banned", "colors", "paint")

    def __init__(self, adjacent, colors):
        self.adjacent, self.colors = adjacent, colors
        self.paint = dict.fromkeys(adjacent, 0)
        self.banned = {r: Counter() for r in adjacent}

    def left(self, r):
        return sum(1 for c in self.colors if not self.banned[r][c])

    def cost(self, r, c):
        return len([n for n in self.adjacent[r] if not self.paint[n] and not self.banned[n][c]])

    def mark(self, r, c, step):
        for n in self.adjacent[r]:
            self.banned[n][c] += step

    def work(self):
        ranked = sorted(
            (self.left(r), -len(ns), r) for r, ns in self.adjacent.items() if not self.paint[r]
        )
        if not ranked:
            return True
        r = ranked[0][2]
        for c in sorted(self.colors, key=lambda c: self.cost(r, c)):
            trace(r, c)
            if self.banned[r][c]:
                continue
            self.paint[r] = c
            self.mark(r, c, +1)
            if self.work():
                return True
            self.mark(r, c, -1)
            self.paint[r] = 0
        return False


def solve(neighbors, colors):
    painter = Painter(neighbors, colors)
    return painter.paint if painter.work() else None
