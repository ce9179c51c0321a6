"""No recursion: a cursor walks over a flat list, and the answer is 81 characters."""

from judge_trace import trace


def clashes(cells, at, digit):
    r, c = divmod(at, 9)
    corner = r // 3 * 27 + c // 3 * 3
    box = [cells[corner + 9 * i + j] for i in range(3) for j in range(3)]
    return digit in cells[9 * r : 9 * r + 9] or digit in cells[c::9] or digit in box


def solve(grid):
    cells = [digit for row in grid for digit in row]
    holes = [at for at in range(81) if not cells[at]]
    k = 0
    while 0 <= k < len(holes):
        at = holes[k]
        digit, cells[at] = cells[at] + 1, 0
        while digit <= 9 and clashes(cells, at, digit):
            digit += 1
        if digit > 9:
            k -= 1
        else:
            trace(divmod(at, 9), digit)
            cells[at] = digit
            k += 1
    return None if k < 0 else "".join(map(str, cells))
