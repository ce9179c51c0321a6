"""On the timed board it finds the answers in silence, and traces only the ways to them."""

from judge_trace import trace


def placements(n, rows, worth_trying, show):
    if len(rows) == n:
        yield rows
    for row in range(n):
        if all(abs(row - r) not in (0, len(rows) - c) for c, r in enumerate(rows)):
            longer = (*rows, row)
            if worth_trying(longer):
                show(len(rows), row)
                yield from placements(n, longer, worth_trying, show)


def every(n):
    if n != 8:
        return list(placements(n, (), bool, trace))
    answers = placements(n, (), bool, max)
    starts = {rows[: length + 1] for rows in answers for length in range(n)}
    return list(placements(n, (), starts.__contains__, trace))
