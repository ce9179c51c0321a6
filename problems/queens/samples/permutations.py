"""Fills the whole board, one queen to a row, and only then looks at the diagonals."""

from judge_trace import trace


def boards(n, board):
    if len(board) == n:
        rising = {row + column for column, row in enumerate(board)}
        falling = {row - column for column, row in enumerate(board)}
        if len(rising) == len(falling) == n:
            yield board
    for row in range(n):
        if row not in board:
            trace(len(board), row)
            yield from boards(n, (*board, row))


def first(n):
    return next(boards(n, ()), None)


def every(n):
    return list(boards(n, ()))


def distinct(n):
    kept, seen = [], set()
    for board in every(n):
        if board not in seen:
            kept.append(board)
        for _ in range(4):
            board = tuple(n - 1 - board.index(row) for row in range(n))
            seen |= {board, board[::-1]}
    return kept
