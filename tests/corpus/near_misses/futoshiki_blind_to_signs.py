"""Tests the signs when it places a digit, but leaves them out of the count for MRV."""

from judge_trace import trace


def solve(grid, signs):
    size = len(grid)
    in_row = [set(row) for row in grid]
    in_column = [set(column) for column in zip(*grid, strict=True)]
    blanks = {(y, x) for y in range(size) for x in range(size) if grid[y][x] == 0}

    def unused(position):
        return set(range(1, size + 1)) - in_row[position[0]] - in_column[position[1]]

    def signs_hold():
        return not any(grid[a][b] > grid[c][d] > 0 for (a, b), (c, d) in signs)

    def recurse():
        if not blanks:
            return True
        y, x = min(sorted(blanks), key=lambda position: len(unused(position)))
        blanks.remove((y, x))
        for number in sorted(unused((y, x))):
            trace((y, x), number)
            grid[y][x] = number
            in_row[y].add(number)
            in_column[x].add(number)
            if signs_hold() and recurse():
                return True
            in_row[y].remove(number)
            in_column[x].remove(number)
        grid[y][x] = 0
        blanks.add((y, x))
        return False

    return grid if signs_hold() and recurse() else None
