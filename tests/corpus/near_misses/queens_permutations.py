"""Builds whole permutations and looks at the diagonals last."""

from judge_trace import trace


def every(n, prefix=()):
    if len(prefix) == n:
        sums = {r + c for c, r in enumerate(prefix)}
        differences = {r - c for c, r in enumerate(prefix)}
        if len(sums) == len(differences) == n:
            yield prefix
    for r in range(n):
        if r not in prefix:
            trace(len(prefix), r)
            yield from every(n, (*prefix, r))


def solve(n):
    return next(every(n), None)
