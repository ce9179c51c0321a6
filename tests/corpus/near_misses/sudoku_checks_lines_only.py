"""Its forward check looks along the row and the column, and forgets the rest of the box."""

from judge_trace import trace


def remaining(grid, r, c):
    taken = {grid[r][k] for k in range(9)} | {grid[k][c] for k in range(9)}
    taken |= {grid[r // 3 * 3 + k // 3][c // 3 * 3 + k % 3] for k in range(9)}
    return [v for v in range(1, 10) if v not in taken]


def solve(grid):
    blanks = [(r, c) for r in range(9) for c in range(9) if not grid[r][c]]
    if not blanks:
        return grid
    r, c = blanks[0]
    for v in remaining(grid, r, c):
        trace((r, c), v)
        grid[r][c] = v
        if all(remaining(grid, i, j) for i, j in blanks[1:] if i == r or j == c) and solve(grid):
            return grid
    grid[r][c] = 0
    return None
