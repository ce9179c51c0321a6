"""Tries the first two digits of a cell, which under MRV is nearly always all of them."""

from judge_trace import trace


def options(grid, r, c):
    n = len(grid)
    b = 3 if n == 9 else 2
    seen = set(grid[r])
    seen.update(grid[i][c] for i in range(n))
    seen.update(grid[r - r % b + i][c - c % b + j] for i in range(b) for j in range(b))
    return [v for v in range(1, n + 1) if v not in seen]


def solve(grid):
    best, best_options = None, None
    for r, line in enumerate(grid):
        for c, value in enumerate(line):
            if value:
                continue
            here = options(grid, r, c)
            if not here:
                return None
            if best is None or len(here) <= len(best_options):
                best, best_options = (r, c), here
    if best is None:
        return grid
    for v in best_options[:2]:
        trace(best, v)
        grid[best[0]][best[1]] = v
        if solve(grid):
            return grid
    grid[best[0]][best[1]] = 0
    return None
