"""Walks over all the cells, the givens too, and yields copies. For either size."""

from judge_trace import trace


def every(grid):
    n = len(grid)
    b = int(n**0.5)
    rows, cols, boxes = ([set() for _ in range(n)] for _ in range(3))
    fixed = {(r, c): grid[r][c] for r in range(n) for c in range(n) if grid[r][c]}
    for (r, c), v in fixed.items():
        for group in (rows[r], cols[c], boxes[r // b * b + c // b]):
            group.add(v)

    def go(k):
        if k == n * n:
            yield [line[:] for line in grid]
            return
        r, c = divmod(k, n)
        if (r, c) in fixed:
            trace((r, c), fixed[r, c])
            yield from go(k + 1)
            return
        groups = (rows[r], cols[c], boxes[r // b * b + c // b])
        for v in range(n, 0, -1):
            if all(v not in group for group in groups):
                trace((r, c), v)
                grid[r][c] = v
                for group in groups:
                    group.add(v)
                yield from go(k + 1)
                for group in groups:
                    group.remove(v)
                grid[r][c] = 0

    return go(0)


def solve(grid):
    return next(every(grid), None)
