"""MRV, degree and LCV over a set of peers, with random tie-breaks."""

import random

from judge_trace import trace


def peers(r, c):
    found = {(r, i) for i in range(9)} | {(i, c) for i in range(9)}
    found |= {(r // 3 * 3 + i, c // 3 * 3 + j) for i in range(3) for j in range(3)}
    return found - {(r, c)}


PEERS = {(r, c): peers(r, c) for r in range(9) for c in range(9)}


def extend(grid, left):
    if not left:
        return grid
    cell = min(left, key=lambda x: (len(left[x]), -len(PEERS[x] & left.keys()), random.random()))
    around = PEERS[cell] & left.keys()
    for v in sorted(left[cell], key=lambda v: (sum(v in left[p] for p in around), random.random())):
        trace(cell, v)
        grid[cell[0]][cell[1]] = v
        after = {x: d - {v} if x in around else d for x, d in left.items() if x != cell}
        if all(after.values()) and extend(grid, after):
            return grid
    grid[cell[0]][cell[1]] = 0
    return None


def solve(grid):
    blanks = [(r, c) for r, c in PEERS if not grid[r][c]]
    return extend(grid, {x: set(range(1, 10)) - {grid[r][c] for r, c in PEERS[x]} for x in blanks})
