"""Writes in every naked or hidden single on a copy of the grid, and guesses only then."""

from judge_trace import trace

HOUSES = [[(r, c) for c in range(9)] for r in range(9)]
HOUSES += [[(r, c) for r in range(9)] for c in range(9)]
HOUSES += [[(b // 3 * 3 + i // 3, b % 3 * 3 + i % 3) for i in range(9)] for b in range(9)]


def notes(grid):
    found = {(r, c): set(range(1, 10)) for r in range(9) for c in range(9) if not grid[r][c]}
    for house in HOUSES:
        present = {grid[r][c] for r, c in house}
        for cell in house:
            if cell in found:
                found[cell] -= present
    return found


def certain(marks):
    for cell, digits in marks.items():
        if len(digits) == 1:
            return cell, min(digits)
    for house in HOUSES:
        blanks = [cell for cell in house if cell in marks]
        for digit in set().union(*(marks[cell] for cell in blanks)):
            homes = [cell for cell in blanks if digit in marks[cell]]
            if len(homes) == 1:
                return homes[0], digit
    return None


def solve(grid):
    while (marks := notes(grid)) and all(marks.values()) and (move := certain(marks)):
        (r, c), digit = move
        grid[r][c] = digit
    if not marks:
        return grid
    r, c = min(marks, key=lambda cell: len(marks[cell]))
    for digit in sorted(marks[r, c]):
        trace((r, c), digit)
        copy = [line[:] for line in grid]
        copy[r][c] = digit
        if answer := solve(copy):
            return answer
    return None
