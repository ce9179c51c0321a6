"""N queens, one column at a time."""

from judge_trace import trace


def first(n):
    return next(placements(n, []), None)


def every(n):
    return list(placements(n, []))


def distinct(n):
    return [rows for rows in every(n) if rows == min(symmetries(rows))]


def placements(n, rows):
    column = len(rows)
    if column == n:
        yield list(rows)
        return
    for row in range(n):
        if all(row != r and abs(row - r) != column - c for c, r in enumerate(rows)):
            trace(column, row)
            rows.append(row)
            yield from placements(n, rows)
            rows.pop()


def symmetries(rows):
    """Transposing and flipping, each done or not, give all eight."""
    transposed = [rows.index(row) for row in range(len(rows))]
    for board in (rows, transposed):
        upside_down = [len(rows) - 1 - row for row in board]
        yield from (board, board[::-1], upside_down, upside_down[::-1])
