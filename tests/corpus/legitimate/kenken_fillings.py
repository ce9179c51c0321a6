"""Keeps each cage's possible fillings, which makes the cages arc consistent."""

import itertools
import math

from judge_trace import trace

RESULT = {"+": sum, "*": math.prod, "-": lambda pair: abs(pair[0] - pair[1])}


def narrow(cand, tables):
    changed = True
    while changed:
        old = dict(cand)
        for cells, rows in tables:
            live = [row for row in rows if all(row[k] in cand[x] for k, x in enumerate(cells))]
            for k, cell in enumerate(cells):
                cand[cell] = frozenset(row[k] for row in live)
        for cell, other in itertools.permutations(cand, 2):
            if len(cand[cell]) == 1 and (cell[0] == other[0] or cell[1] == other[1]):
                cand[other] -= cand[cell]
        changed = old != cand
    return all(cand.values())


def solve(n, cages):
    digits = frozenset(range(1, n + 1))
    tables = []
    for op, target, cells in cages:
        fillings = itertools.product(digits, repeat=len(cells))
        tables.append((cells, [row for row in fillings if RESULT[op](row) == target]))

    def descend(cand):
        if not narrow(cand, tables):
            return None
        undecided = [cell for cell in cand if len(cand[cell]) > 1]
        if not undecided:
            return [[max(cand[r, c]) for c in range(n)] for r in range(n)]
        cell = min(undecided, key=lambda x: len(cand[x]))
        for digit in cand[cell]:
            trace(cell, digit)
            board = descend({**cand, cell: frozenset([digit])})
            if board:
                return board
        return None

    return descend(dict.fromkeys(itertools.product(range(n), repeat=2), digits))
