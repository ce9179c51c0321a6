"""Reasons as a person would, with bounds and hidden singles, and traces only its guesses."""

from copy import deepcopy

from judge_trace import trace


class Stuck(Exception):
    pass


def deduce(marks, signs):
    n = len(marks)
    lines = [*marks, *zip(*marks, strict=True)]
    total = None
    while total != (total := sum(len(cell) for row in marks for cell in row)):
        for (a, b), (c, d) in signs:
            marks[a][b] &= set(range(max(marks[c][d], default=0)))
            marks[c][d] &= set(range(min(marks[a][b], default=n) + 1, n + 1))
        for line in lines:
            for digit in range(1, n + 1):
                places = [cell for cell in line if digit in cell]
                if not places:
                    raise Stuck
                if len(places) == 1:
                    places[0].intersection_update({digit})
                elif sure := [cell for cell in places if len(cell) == 1]:
                    for cell in places:
                        if cell is not sure[0]:
                            cell.discard(digit)
        if not all(map(all, marks)):
            raise Stuck


def guess(marks, signs):
    try:
        deduce(marks, signs)
    except Stuck:
        return None
    unsure = [
        (len(m), r, c) for r, row in enumerate(marks) for c, m in enumerate(row) if m - {min(m)}
    ]
    if not unsure:
        return [[min(cell) for cell in row] for row in marks]
    _, r, c = min(unsure)
    for digit in sorted(marks[r][c]):
        trace((r, c), digit)
        attempt = deepcopy(marks)
        attempt[r][c] = {digit}
        if done := guess(attempt, signs):
            return done
    return None


def solve(grid, signs):
    digits = range(1, len(grid) + 1)
    return guess([[{x} if x else set(digits) for x in row] for row in grid], signs)
