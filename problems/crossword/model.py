"""Fill a crossword with words from a list, so that words which cross agree on their letter.

`grid` is a list of strings, in which `.` is an open square and `#` a black one. A *slot* is a run
of two or more open squares, across or down. Each slot takes one of `words` that has its length.
**A word may be used more than once.** A solution is the grid with letters in place of the dots.

The variables are the slots, named by their first square, counted from 0, and their direction:
`trace((0, 2, "down"), "ROSE")`. Two slots are neighbours if they cross.
"""

import re

SHARE_WITH_STUDENTS = True


def generate(rng, size):
    # Words made up from a few letters often fit and still lead nowhere. Real words seldom do.
    # An open grid with few words has dead ends. A broken one with many words has choices.
    black, plenty = rng.choice([(0.08, 2.2), (0.08, 2.6), (0.2, 5)])
    grid = ["".join(rng.choices(".#", [1 - black, black], k=size)) for _ in range(size)]
    runs = slots(grid).values()
    if not runs or len({square for run in runs for square in run}) < "".join(grid).count("."):
        return generate(rng, size)  # An open square lies in no slot.
    letters, words = rng.sample("AEINORST", 3), set()
    for length in sorted({len(run) for run in runs}):
        words |= {"".join(rng.choices(letters, k=length)) for _ in range(round(length * plenty))}
    return grid, sorted(words)


def slots(grid):
    """The squares of each slot."""
    found = {}
    for r, row in enumerate(grid):
        for run in re.finditer(r"\.{2,}", row):
            found[r, run.start(), "across"] = [(r, c) for c in range(*run.span())]
    for c, column in enumerate(zip(*grid, strict=True)):
        for run in re.finditer(r"\.{2,}", "".join(column)):
            found[run.start(), c, "down"] = [(r, c) for r in range(*run.span())]
    return found


def model(grid, words):
    squares = slots(grid)
    domains = {slot: [w for w in words if len(w) == len(squares[slot])] for slot in squares}
    constraints = []
    for a, b in [(a, b) for a in squares for b in squares if a < b]:
        for square in set(squares[a]) & set(squares[b]):
            i, j = squares[a].index(square), squares[b].index(square)
            agree = lambda x, y, i=i, j=j: x[i] == y[j]  # noqa: E731
            constraints.append(((a, b), agree, f"same letter at {square}"))
    return domains, constraints


def read(answer, grid, words):
    if isinstance(answer, dict):
        return answer
    return {slot: "".join(answer[r][c] for r, c in run) for slot, run in slots(grid).items()}
