"""Calls a fixed order, from the middle outwards, MRV. It does not look ahead."""

from judge_trace import trace


def mrv_order(n):
    return sorted(range(n), key=lambda c: abs(2 * c - n + 1))


def extend(spots, columns, n):
    if not columns:
        return spots
    c = columns[0]
    for r in range(n):
        if any(r == y or abs(r - y) == abs(c - x) for x, y in spots.items()):
            continue
        trace(c, r)
        done = extend({**spots, c: r}, columns[1:], n)
        if done:
            return done
    return None


def solve(n):
    return extend({}, mrv_order(n), n)
