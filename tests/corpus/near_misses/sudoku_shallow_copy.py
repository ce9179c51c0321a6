"""`dict(domains)` shares the sets, so what a failed digit pruned stays pruned."""

from judge_trace import trace


def same_unit(a, b):
    return a[0] == b[0] or a[1] == b[1] or (a[0] // 3 == b[0] // 3 and a[1] // 3 == b[1] // 3)


def backtrack(grid, domains):
    if not domains:
        return grid
    cell = min(domains, key=lambda x: len(domains[x]))
    for value in sorted(domains[cell]):
        trace(cell, value)
        grid[cell[0]][cell[1]] = value
        saved = dict(domains)
        del saved[cell]
        for other in saved:
            if same_unit(cell, other):
                saved[other].discard(value)
        if all(saved.values()) and backtrack(grid, saved):
            return grid
        grid[cell[0]][cell[1]] = 0
    return None


def solve(grid):
    cells = [(r, c) for r in range(9) for c in range(9)]
    domains = {
        a: set(range(1, 10)) - {grid[b[0]][b[1]] for b in cells if same_unit(a, b)}
        for a in cells
        if grid[a[0]][a[1]] == 0
    }
    return backtrack(grid, domains)
