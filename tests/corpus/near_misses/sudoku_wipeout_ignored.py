"""Prunes the peers and restores them, but never looks whether one has run empty."""

from judge_trace import trace


def linked(r, c):
    for k in range(9):
        yield r, k
        yield k, c
        yield 3 * (r // 3) + k // 3, 3 * (c // 3) + k % 3


def forward_check(cand, r, c, v):
    removed = []
    for i, j in linked(r, c):
        if (i, j) != (r, c) and v in cand[i][j]:
            cand[i][j].remove(v)
            removed.append((i, j))
    return removed


def fill(grid, cand, pos):
    while pos < 81 and grid[pos // 9][pos % 9]:
        pos += 1
    if pos == 81:
        return True
    r, c = divmod(pos, 9)
    for v in sorted(cand[r][c]):
        trace((r, c), v)
        grid[r][c] = v
        removed = forward_check(cand, r, c, v)
        if removed is not None and fill(grid, cand, pos + 1):
            return True
        for i, j in removed:
            cand[i][j].append(v)
    grid[r][c] = 0
    return False


def solve(grid):
    cand = [[list(range(1, 10)) for _ in range(9)] for _ in range(9)]
    for r in range(9):
        for c in range(9):
            forward_check(cand, r, c, grid[r][c])
    return fill(grid, cand, 0)
