"""Stops its rounds of inference once one solves no further cell, though marks may still fall."""

from judge_trace import trace

SQUARES = [(r, c) for r in range(9) for c in range(9)]
UNITS = [
    [s for s in SQUARES if number(*s) == k]
    for number in (lambda r, c: r, lambda r, c: c, lambda r, c: r // 3 * 3 + c // 3)
    for k in range(9)
]
PEERS = {s: {t for u in UNITS if s in u for t in u} - {s} for s in SQUARES}


def solved(marks):
    return [s for s in SQUARES if len(marks[s]) == 1]


def reduce_marks(marks, twins):
    stalled = False
    while not stalled:
        before = solved(marks)
        for s in before:
            for t in PEERS[s]:
                marks[t] = marks[t] - marks[s]
        for unit in UNITS:
            for d in range(1, 10):
                places = [s for s in unit if d in marks[s]]
                if len(places) == 1:
                    marks[places[0]] = {d}
        for unit in UNITS if twins else ():
            pairs = [marks[s] for s in unit if len(marks[s]) == 2]
            for pair in [pair for pair in pairs if pairs.count(pair) == 2]:
                for s in unit:
                    if marks[s] != pair:
                        marks[s] = marks[s] - pair
        if not all(marks.values()):
            return False
        stalled = len(solved(marks)) == len(before)
    return True


def search(marks, twins):
    if not reduce_marks(marks, twins):
        return None
    if len(solved(marks)) == 81:
        return {s: min(marks[s]) for s in SQUARES}
    _, s = min((len(marks[s]), s) for s in SQUARES if len(marks[s]) > 1)
    for d in sorted(marks[s]):
        trace(s, d)
        if result := search({**marks, s: {d}}, twins):
            return result
    return None


def solve(grid, twins=True):
    marks = {(r, c): {grid[r][c]} if grid[r][c] else set(range(1, 10)) for r, c in SQUARES}
    return search(marks, twins)


def without_twins(grid):
    return solve(grid, twins=False)
