"""Skyscrapers: fill a square of side n with the heights 1 to n, none twice in a row or a column.

A clue is `(cells, count)`: `cells` lists the `(row, column)` of one whole row or column, from 0, in
the order in which a viewer at the edge meets them. The viewer sees exactly `count` buildings: a
building is seen if it is taller than all before it.

The variables are the cells. The constraints are: two cells of a row or a column differ; and one
constraint for each clue, on all its cells.
A solution is the grid, as a list of rows. Trace with `trace((row, column), height)`.
"""


def seen(heights):
    top = count = 0
    for h in heights:
        if h > top:
            top, count = h, count + 1
    return count


def generate(rng, size):
    rows, columns = rng.sample(range(size), size), rng.sample(range(size), size)
    names = rng.sample(range(1, size + 1), size)
    full = {(r, c): names[(rows[r] + columns[c]) % size] for r in range(size) for c in range(size)}
    lines = [[(r, c) for c in range(size)] for r in range(size)]
    lines += [[(r, c) for r in range(size)] for c in range(size)]
    lines += [line[::-1] for line in lines]
    clues = []
    for line in rng.sample(lines, rng.randint(2, 2 * size)):
        count = seen(full[cell] for cell in line)
        if rng.random() < 0.1:
            count = rng.randint(1, size)
        clues.append((line, count))
    return size, clues


def model(n, clues):
    domains = {(r, c): range(1, n + 1) for r in range(n) for c in range(n)}
    constraints = [([(r, c) for c in range(n)], "different") for r in range(n)]
    constraints += [([(r, c) for r in range(n)], "different") for c in range(n)]
    constraints += [
        (cells, lambda *h, k=k: seen(h) == k, f"{k} buildings are seen from {cells[0]}")
        for cells, k in clues
    ]
    return domains, constraints


def read(answer, n, clues):
    if len(answer) != n or any(len(row) != n for row in answer):
        raise ValueError(f"The grid must have {n} rows of {n} heights.")
    return {(r, c): answer[r][c] for r in range(n) for c in range(n)}
