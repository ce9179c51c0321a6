"""Forward checking from left to right; the answer is a dict of column to row."""

from judge_trace import trace


def search(column, open_rows, queens):
    if not open_rows:
        yield dict(queens)
        return
    for row in open_rows[0]:
        trace(column, row)
        queens[column] = row
        later = [
            [r for r in rows if abs(r - row) not in (0, gap)]
            for gap, rows in enumerate(open_rows[1:], 1)
        ]
        if all(later):
            yield from search(column + 1, later, queens)
        del queens[column]


def every(n):
    yield from search(0, [list(range(n))] * n, {})


def solve(n):
    for queens in every(n):
        return queens
    return None
