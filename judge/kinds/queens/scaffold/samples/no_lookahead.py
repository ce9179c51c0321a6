"""Right answers from plain backtracking, which meets a dead end only when it gets there."""

from judge_trace import trace


def extend(rows, n):
    column = len(rows)
    if column == n:
        yield rows
        return
    for row in range(n):
        if all(abs(row - other) not in (0, column - at) for at, other in enumerate(rows)):
            trace(column, row)
            yield from extend([*rows, row], n)


def place(n):
    return next(extend([], n), None)


def place_all(n):
    return list(extend([], n))
