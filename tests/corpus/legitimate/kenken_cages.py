"""Tests a cage once it is full. One function goes row by row, the other by MRV."""

from math import prod

from judge_trace import trace


def cage_ok(op, target, values):
    if op == "+":
        return sum(values) == target
    if op == "*":
        return prod(values) == target
    return max(values) - min(values) == target


class KenKen:
    def __init__(self, n, cages):
        self.n = n
        self.cage_of = {cell: cage for cage in cages for cell in cage[2]}
        self.values = {}

    def options(self, cell):
        op, target, cells = self.cage_of[cell]
        used = {v for (r, c), v in self.values.items() if r == cell[0] or c == cell[1]}
        rest = [self.values.get(other) for other in cells if other != cell]
        return [
            v
            for v in range(1, self.n + 1)
            if v not in used and (None in rest or cage_ok(op, target, [v, *rest]))
        ]

    def search(self, pick):
        empty = sorted(self.cage_of.keys() - self.values.keys())
        if not empty:
            return [[self.values[r, c] for c in range(self.n)] for r in range(self.n)]
        if not all(self.options(cell) for cell in empty):
            return None
        cell = pick(empty)
        for v in self.options(cell):
            trace(cell, v)
            self.values[cell] = v
            if answer := self.search(pick):
                return answer
            del self.values[cell]
        return None


def solve(n, cages):
    puzzle = KenKen(n, cages)
    return puzzle.search(lambda empty: min(empty, key=lambda cell: len(puzzle.options(cell))))


def in_order(n, cages):
    return KenKen(n, cages).search(min)
