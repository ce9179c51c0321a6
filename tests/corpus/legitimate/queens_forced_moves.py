"""MRV; a column with one row left is filled at once and not traced."""

from judge_trace import trace


def settle(rows_for, column, row):
    rows_for = rows_for.copy()
    rows_for[column] = {row}
    forced = [(column, row)]
    for c, r in forced:
        for other, rows in enumerate(rows_for):
            if other == c:
                continue
            rest = rows - {r, r + other - c, r - other + c}
            if not rest:
                return None
            if len(rest) == 1 < len(rows):
                forced.append((other, min(rest)))
            rows_for[other] = rest
    return rows_for


def placements(rows_for):
    undecided = [(len(rows), c) for c, rows in enumerate(rows_for) if len(rows) > 1]
    if not undecided:
        yield [min(rows) for rows in rows_for]
        return
    _, column = min(undecided)
    for row in sorted(rows_for[column]):
        trace(column, row)
        after = settle(rows_for, column, row)
        if after:
            yield from placements(after)


def every(n):
    return list(placements([set(range(n))] * n))


def solve(n):
    return next(placements([set(range(n))] * n), None)
