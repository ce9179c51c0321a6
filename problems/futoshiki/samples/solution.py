"""Futoshiki by backtracking, with MRV and forward checking."""

from judge_trace import trace


def solve(grid, signs):
    return next(solutions(grid, signs), None)


def solve_all(grid, signs):
    return list(solutions(grid, signs))


def solutions(grid, signs):
    side, smaller = range(len(grid)), set(signs)

    def fits(cell, digit, other, other_digit):
        if (cell, other) in smaller:
            return digit < other_digit
        if (other, cell) in smaller:
            return other_digit < digit
        return digit != other_digit or (cell[0] != other[0] and cell[1] != other[1])

    def after(left, cell, digit):
        """The digits left to the other empty cells, once this one is filled."""
        return {
            other: [each for each in digits if fits(cell, digit, other, each)]
            for other, digits in left.items()
            if other != cell
        }

    def search(filled, left):
        if not left:
            yield [[filled[r, c] for c in side] for r in side]
            return
        cell = min(left, key=lambda each: len(left[each]))
        for digit in left[cell]:
            trace(cell, digit)
            pruned = after(left, cell, digit)
            if all(pruned.values()):
                yield from search({**filled, cell: digit}, pruned)

    givens = {(r, c): grid[r][c] for r in side for c in side if grid[r][c]}
    left = {(r, c): [digit + 1 for digit in side] for r in side for c in side}
    for cell, digit in givens.items():
        if digit not in left[cell]:
            return
        left = after(left, cell, digit)
    yield from search(givens, left)
