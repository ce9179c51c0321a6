"""Searches half of the first column and mirrors what it finds."""

from judge_trace import trace


def half(n, prefix):
    if len(prefix) == n:
        return [prefix]
    column = len(prefix)
    attacked = {r + d * (column - c) for c, r in enumerate(prefix) for d in (-1, 0, 1)}
    found = []
    for row in range(n if prefix else (n + 1) // 2):
        if row not in attacked:
            trace(column, row)
            found += half(n, [*prefix, row])
    return found


def every(n):
    found = half(n, [])
    return found + [[n - 1 - r for r in s] for s in found if 2 * s[0] != n - 1]


def images(s):
    n = len(s)
    for t in (s, sorted(range(n), key=s.__getitem__)):
        for u in (t, t[::-1]):
            yield u
            yield [n - 1 - r for r in u]


def distinct(n):
    return [s for s in half(n, []) if s == min(images(s))]
