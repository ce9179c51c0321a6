"""Takes the cell with the most filled peers for the one with the fewest digits."""

from judge_trace import trace

AROUND = {
    (r, c): {(r, k) for k in range(9)}
    | {(k, c) for k in range(9)}
    | {(r - r % 3 + k // 3, c - c % 3 + k % 3) for k in range(9)}
    for r in range(9)
    for c in range(9)
}


def solve(grid):
    known = {(r, c): grid[r][c] for r, c in AROUND if grid[r][c]}

    def step():
        rest = [cell for cell in AROUND if cell not in known]
        if not rest:
            return known
        cell = max(rest, key=lambda x: len(AROUND[x] & known.keys()))
        for digit in sorted(set(range(1, 10)) - {known.get(x) for x in AROUND[cell]}):
            trace(cell, digit)
            known[cell] = digit
            if step():
                return known
            del known[cell]
        return None

    return step()
