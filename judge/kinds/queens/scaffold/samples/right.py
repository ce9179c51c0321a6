"""Column by column, with forward checking."""

from judge_trace import trace


def complete(rows, free):
    """Every placement that begins with `rows`; `free` has the rows left to each later column."""
    if not free:
        yield rows
        return
    for row in free[0]:
        trace(len(rows), row)
        rest = [
            [other for other in column if abs(other - row) not in (0, distance)]
            for distance, column in enumerate(free[1:], 1)
        ]
        if all(rest):
            yield from complete([*rows, row], rest)


def place(n):
    return next(complete([], [range(n)] * n), None)


def place_all(n):
    return list(complete([], [range(n)] * n))
