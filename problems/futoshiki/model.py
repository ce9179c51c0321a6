"""Fill a square of side n with the digits 1 to n, so that no row and no column has a digit twice,
and every sign between two cells is true.

`grid` is a list of n rows, with 0 for an empty cell. A cell is `(row, column)`, counted from 0.
`signs` is a list of pairs of cells: the first of a pair must hold a smaller digit than the second.
A solution is the filled grid.

The variables are the cells, row by row. The values are digits: `trace((row, column), digit)`.
Two cells are neighbours if they share a row or a column.
"""

SHARE_WITH_STUDENTS = True


def generate(rng, size):
    rows, columns = rng.sample(range(size), size), rng.sample(range(size), size)
    digits = rng.sample(range(1, size + 1), size)
    full = {(r, c): digits[(rows[r] + columns[c]) % size] for r in range(size) for c in range(size)}
    pairs = [((r, c), near) for r, c in full for near in [(r, c + 1), (r + 1, c)] if near in full]
    # Few clues, unlike in a newspaper: the audit needs a search that has choices to make.
    pairs = rng.sample(pairs, rng.randint(size - 1, len(pairs) // 3))
    signs = [tuple(sorted(pair, key=full.get)) for pair in pairs]
    if rng.random() < 0.4:
        signs[0] = signs[0][::-1]  # Often this leaves no solution.
    givens = max(0, 2 * size - 8) + rng.randint(0, 1)  # With fewer, a rare search is very long.
    shown = rng.sample(sorted(full.keys() - set(signs[0])), givens)
    grid = [[full[r, c] if (r, c) in shown else 0 for c in range(size)] for r in range(size)]
    return grid, sorted(signs)


def model(grid, signs):
    side = range(len(grid))
    digits = [digit + 1 for digit in side]
    domains = {(r, c): [grid[r][c]] if grid[r][c] else digits for r in side for c in side}
    constraints = [([(r, c) for c in side], "different") for r in side]
    constraints += [([(r, c) for r in side], "different") for c in side]
    constraints += [((a, b), lambda x, y: x < y, f"{a} < {b}") for a, b in signs]
    return domains, constraints


def read(answer, grid, signs):
    if isinstance(answer, dict):
        return answer
    return {(r, c): digit or None for r, row in enumerate(answer) for c, digit in enumerate(row)}
