rows = []
cols = []
boxes = []
blanks = []


def box_of(r, c):
    return (r // 3) * 3 + c // 3


def options(r, c):
    used = rows[r] | cols[c] | boxes[box_of(r, c)]
    return [d for d in range(1, 10) if not used & (1 << d)]


def flip(r, c, d):
    rows[r] ^= 1 << d
    cols[c] ^= 1 << d
    boxes[box_of(r, c)] ^= 1 << d


def look_ahead(pos):
    for r, c in blanks[pos:]:
        if not options(r, c):
            return False
    return True


def fill(grid, pos):
    if pos == len(blanks):
        return True
    r, c = blanks[pos]
    for d in options(r, c):
        grid[r][c] = d
        flip(r, c, d)
        if look_ahead(pos + 1) and fill(grid, pos + 1):
            return True
        flip(r, c, d)
    grid[r][c] = 0
    return False


def solve(grid):
    rows[:] = [0] * 9
    cols[:] = [0] * 9
    boxes[:] = [0] * 9
    blanks.clear()
    for r in range(9):
        for c in range(9):
            if grid[r][c] == 0:
                blanks.append((r, c))
            else:
                flip(r, c, grid[r][c])
    # MRV: the cells with the fewest options go first
    blanks.sort(key=lambda rc: len(options(rc[0], rc[1])))
    return look_ahead(0) and fill(grid, 0)
