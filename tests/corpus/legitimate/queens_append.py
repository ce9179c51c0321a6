"""A list that grows and shrinks; traces before the test."""

from judge_trace import trace


def safe(rows, row):
    col = len(rows)
    return all(r != row and abs(r - row) != col - c for c, r in enumerate(rows))


def place(rows, n, out, stop):
    if len(rows) == n:
        out.append(rows[:])
        return stop
    for row in range(n):
        trace(len(rows), row)
        if safe(rows, row):
            rows.append(row)
            if place(rows, n, out, stop):
                return True
            rows.pop()
    return False


def solve(n):
    out = []
    place([], n, out, True)
    return out[0] if out else None


def every(n):
    out = []
    place([], n, out, False)
    return out


def distinct(n):
    kept, seen = [], set()
    for rows in every(n):
        if tuple(rows) in seen:
            continue
        kept.append(rows)
        for _ in range(4):
            rows = [n - 1 - rows.index(r) for r in range(n)]
            seen.add(tuple(rows))
            seen.add(tuple(rows[::-1]))
    return kept
