"""Two ways to stop AC-3 too soon: only before the search, and one pass with no requeueing."""

from judge_trace import trace

CELLS = [(r, c) for r in range(9) for c in range(9)]


def touching(a, b):
    return a != b and (
        a[0] == b[0] or a[1] == b[1] or (a[0] // 3, a[1] // 3) == (b[0] // 3, b[1] // 3)
    )


TOUCHING = {a: [b for b in CELLS if touching(a, b)] for a in CELLS}


def one_pass(dom, sources):
    for b in sources:
        if len(dom[b]) == 1:
            for a in TOUCHING[b]:
                dom[a] = dom[a] - dom[b]
    return all(dom.values())


def search(dom, todo, sweeps):
    if not todo:
        return dom
    cell = min(todo, key=lambda x: len(dom[x]))
    rest = [x for x in todo if x != cell]
    for v in sorted(dom[cell]):
        trace(cell, v)
        new = {**dom, cell: {v}}
        if one_pass(new, [cell, *rest] if sweeps else [cell]) and (
            got := search(new, rest, sweeps)
        ):
            return got
    return None


def solve(grid, sweeps=True):
    dom, old = {(r, c): {grid[r][c]} if grid[r][c] else set(range(1, 10)) for r, c in CELLS}, None
    while dom != old:
        old = dict(dom)
        if not one_pass(dom, CELLS):
            return None
    return search(dom, [(r, c) for r, c in CELLS if not grid[r][c]], sweeps)


def at_start_only(grid):
    return solve(grid, sweeps=False)
