"""Takes the last three columns from left to right."""

from judge_trace import trace


def place(queens, free):
    if not free:
        return queens
    column = min(free, key=lambda c: len(free[c])) if len(free) > 3 else min(free)
    for row in free[column]:
        trace(column, row)
        rest = {
            c: [r for r in rows if abs(r - row) not in (0, abs(c - column))]
            for c, rows in free.items()
            if c != column
        }
        if all(rest.values()) and (whole := place({**queens, column: row}, rest)):
            return whole
    return None


def solve(n):
    return place({}, {column: list(range(n)) for column in range(n)})
