"""Prunes by a half-filled line: sometimes less than arc consistency, sometimes more."""

from judge_trace import trace


def fits(heights, count, n):
    """Can this partly filled line still show `count` buildings?"""
    top = seen = 0
    for h in heights:
        if h is None:
            return seen + (top < n) <= count <= seen + n - top
        if h > top:
            top, seen = h, seen + 1
    return seen == count


def solve(n, clues):
    grid = {}

    def ok(cell, h):
        return all(
            fits([h if p == cell else grid.get(p) for p in line], k, n)
            for line, k in clues
            if cell in line
        )

    def search(left):
        if not left:
            return True
        cell = min(left, key=lambda p: len(left[p]))
        for h in left[cell]:
            trace(cell, h)
            grid[cell] = h
            after = {
                p: [
                    x
                    for x in xs
                    if not (x == h and (p[0] == cell[0] or p[1] == cell[1])) and ok(p, x)
                ]
                for p, xs in left.items()
                if p != cell
            }
            if all(after.values()) and search(after):
                return True
            del grid[cell]
        return False

    if search({(r, c): list(range(1, n + 1)) for r in range(n) for c in range(n)}):
        return [[grid[r, c] for c in range(n)] for r in range(n)]
    return None
