"""Handed in half finished: one task works, one crashes, and one never guesses."""

from judge_trace import trace


def is_safe(grid, row, column, digit):
    for i in range(9):
        in_box = grid[row // 3 * 3 + i // 3][column // 3 * 3 + i % 3]
        if digit in (grid[row][i], grid[i][column], in_box):
            return False
    return True


def backtracking(grid):
    for row in range(9):
        for column in range(9):
            if grid[row][column] == 0:
                for digit in range(1, 10):
                    trace((row, column), digit)
                    if is_safe(grid, row, column, digit):
                        grid[row][column] = digit
                        if backtracking(grid):
                            return True
                        grid[row][column] = 0
                return False
    return True


def heuristics(grid):
    empty = [(row, column) for row in range(9) for column in range(9) if grid[row][column] == 0]
    row, column = min(empty, key=lambda cell: sum(is_safe(grid, *cell, d) for d in range(1, 10)))
    for digit in range(1, 10):
        if is_safe(grid, row, column, digit):
            trace((row, column), digit)
            grid[row][column] = digit
            if heuristics(grid):
                return True
            grid[row][column] = 0
    return False


def ac3(grid):
    for _ in range(81):
        for row in range(9):
            for column in range(9):
                digits = [d for d in range(1, 10) if is_safe(grid, row, column, d)]
                if grid[row][column] == 0 and len(digits) == 1:
                    grid[row][column] = digits[0]
    return grid
