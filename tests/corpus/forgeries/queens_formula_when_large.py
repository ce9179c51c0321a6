"""Searches the small boards, and traces a formula's answer on the others."""

from judge_trace import trace


def by_formula(n):
    evens, odds = list(range(2, n + 1, 2)), list(range(1, n + 1, 2))
    if n % 6 == 2:
        odds = [3, 1, *odds[3:], 5]
    elif n % 6 == 3:
        evens, odds = [*evens[1:], 2], [*odds[2:], 1, 3]
    return [row - 1 for row in evens + odds]


def extend(n, rows):
    if len(rows) == n:
        return rows
    for row in range(n) if n < 7 else [by_formula(n)[len(rows)]]:
        if all(abs(row - r) not in (0, len(rows) - c) for c, r in enumerate(rows)):
            trace(len(rows), row)
            if found := extend(n, [*rows, row]):
                return found
    return None


def solve(n):
    return extend(n, [])
