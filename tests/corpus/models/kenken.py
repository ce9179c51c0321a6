"""Fill a square of side n with the digits 1 to n: no digit twice in a row or a column.

A cage is `(op, target, cells)`. Its digits give `target` under `op`, which is "+", "*" or "-".
A solution is the grid, as a list of rows. Trace with `trace((row, column), digit)`.
"""

import math

RESULT = {"+": sum, "*": math.prod, "-": lambda digits: max(digits) - min(digits)}


def generate(rng, size):
    rows, columns = rng.sample(range(size), size), rng.sample(range(size), size)
    full = {(r, c): (rows[r] + columns[c]) % size + 1 for r in range(size) for c in range(size)}
    free, cages = sorted(full), []
    while free:
        cells = [free.pop(0)]
        for _ in range(rng.randint(1, 2)):
            r, c = cells[-1]
            if near := [cell for cell in [(r, c + 1), (r + 1, c)] if cell in free]:
                cells.append(rng.choice(near))
                free.remove(cells[-1])
        op = rng.choice("+-" if len(cells) == 2 else "++*")
        slip = op == "+" and len(cells) > 1 and rng.random() < 0.1  # It may leave no solution.
        cages.append((op, RESULT[op]([full[cell] for cell in cells]) + slip, cells))
    return size, cages


def model(n, cages):
    domains = {(r, c): range(1, n + 1) for r in range(n) for c in range(n)}
    constraints = [([(r, c) for c in range(n)], "different") for r in range(n)]
    constraints += [([(r, c) for r in range(n)], "different") for c in range(n)]
    constraints += [(cells, gives(op, target), f"{target}{op}") for op, target, cells in cages]
    return domains, constraints


def gives(op, target):
    return lambda *digits: RESULT[op](digits) == target


def read(answer, n, cages):
    return {(r, c): answer[r][c] for r in range(n) for c in range(n)}
