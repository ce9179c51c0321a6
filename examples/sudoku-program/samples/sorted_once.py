import sys
from math import isqrt


def digits_left(grid, row, column):
    size, side = len(grid), isqrt(len(grid))
    top, left = row - row % side, column - column % side
    used = {*grid[row], *(line[column] for line in grid)}
    used.update(digit for line in grid[top : top + side] for digit in line[left : left + side])
    return [digit for digit in range(1, size + 1) if digit not in used]


def empty_cells(grid):
    return [(r, c) for r, line in enumerate(grid) for c, digit in enumerate(line) if not digit]


def fill(grid, cells):
    if not cells:
        return True
    row, column = cells[0]
    for digit in digits_left(grid, row, column):
        grid[row][column] = digit
        if fill(grid, cells[1:]):
            return True
        grid[row][column] = 0
    return False


def main():
    with open(sys.argv[1]) as file:
        grid = [[int(digit) for digit in line] for line in file.read().split()]
    solved = fill(grid, sorted(empty_cells(grid), key=lambda cell: len(digits_left(grid, *cell))))
    with open(sys.argv[2], "w") as file:
        rows = ["".join(map(str, row)) for row in grid]
        print("\n".join(rows) if solved else "no solution", file=file)


if __name__ == "__main__":
    main()
