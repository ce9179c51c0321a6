"""Revises every arc once and queues none again. Ties fall at random; the trace comes last."""

import random

from judge_trace import trace


def peaceful(i, a, j, b):
    return a != b and abs(a - b) != abs(i - j)


def infer(rows, column):
    arcs = [(i, column) for i in rows] + [(i, j) for i in rows for j in rows]
    for i, j in arcs:
        if i != j:
            rows[i] = [a for a in rows[i] if any(peaceful(i, a, j, b) for b in rows[j])]
            if not rows[i]:
                return False
    return True


def extend(placed, rows):
    free = [i for i in rows if i not in placed]
    if not free:
        return [placed[i] for i in rows]
    i = min(free, key=lambda i: (len(rows[i]), random.random()))

    def attacked(a):
        return sum(not peaceful(i, a, j, b) for j in free if j != i for b in rows[j])

    for a in sorted(rows[i], key=lambda a: (attacked(a), random.random())):
        narrowed = {**rows, i: [a]}
        if infer(narrowed, i):
            trace(i, a)
            if found := extend({**placed, i: a}, narrowed):
                return found
    return None


def solve(n):
    return extend({}, {i: list(range(n)) for i in range(n)})
