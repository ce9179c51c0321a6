"""MRV and degree are right. LCV is sorted the wrong way, or counts the digit on the whole grid."""

from judge_trace import trace


def neighbours(cell):
    r, c = cell
    return {
        (i, j)
        for i in range(9)
        for j in range(9)
        if (i, j) != cell and (i == r or j == c or (i // 3 == r // 3 and j // 3 == c // 3))
    }


NEIGHBOURS = {(r, c): neighbours((r, c)) for r in range(9) for c in range(9)}


def search(grid, score):
    dom = {
        (r, c): set(range(1, 10)) - {grid[i][j] for i, j in around}
        for (r, c), around in NEIGHBOURS.items()
        if grid[r][c] == 0
    }
    if not dom:
        return True
    r, c = min(dom, key=lambda x: (len(dom[x]), -sum(y in dom for y in NEIGHBOURS[x])))
    for v in sorted(dom[r, c], key=lambda v: score(dom, (r, c), v)):
        trace((r, c), v)
        grid[r][c] = v
        if search(grid, score):
            return True
    grid[r][c] = 0
    return False


def solve(grid):
    return search(grid, lambda dom, cell, v: -sum(v in dom.get(x, ()) for x in NEIGHBOURS[cell]))


def whole_grid(grid):
    return search(grid, lambda dom, cell, v: sum(v in left for left in dom.values()))


def row_only(grid):
    return search(grid, lambda dom, cell, v: sum(v in dom[x] for x in dom if x[0] == cell[0]))
