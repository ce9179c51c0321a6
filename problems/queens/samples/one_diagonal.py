"""Remembers the rows and the diagonals that are taken."""

from judge_trace import trace


def search(n, board, diagonals):
    column = len(board)
    if column == n:
        yield board
    for row in range(n):
        if row not in board and row - column not in diagonals:
            trace(column, row)
            yield from search(n, [*board, row], diagonals | {row - column})


def first(n):
    return next(search(n, [], set()), None)


def every(n):
    return list(search(n, [], set()))


def distinct(n):
    return [board for board in every(n) if board <= board[::-1]]
