"""Orders the blanks by their candidates before the search, and never again."""

from judge_trace import trace


def possible(grid, r, c):
    block = [
        grid[i][j]
        for i in range(r // 3 * 3, r // 3 * 3 + 3)
        for j in range(c // 3 * 3, c // 3 * 3 + 3)
    ]
    return set(range(1, 10)).difference(grid[r], block, (line[c] for line in grid))


def solve(grid):
    order = [(r, c) for r in range(9) for c in range(9) if not grid[r][c]]
    order.sort(key=lambda cell: len(possible(grid, *cell)))

    def place(k):
        if k == len(order):
            return True
        r, c = order[k]
        for v in possible(grid, r, c):
            trace((r, c), v)
            grid[r][c] = v
            if place(k + 1):
                return True
            grid[r][c] = 0
        return False

    return grid if place(0) else None
