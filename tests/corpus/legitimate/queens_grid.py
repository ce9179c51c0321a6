"""A square of 0 and 1; answers are (row, column) pairs."""

from judge_trace import trace


def attacked(board, row, col):
    for dr in (-1, 0, 1):
        r, c = row + dr, col - 1
        while c >= 0 and 0 <= r < len(board):
            if board[r][c] == 1:
                return True
            r, c = r + dr, c - 1
    return False


def put(board, col):
    if col >= len(board):
        return True
    for i in range(len(board)):
        if not attacked(board, i, col):
            trace(col, i)
            board[i][col] = 1
            if put(board, col + 1):
                return True
            board[i][col] = 0
    return False


def solve(n):
    board = [[0 for _ in range(n)] for _ in range(n)]
    if not put(board, 0):
        return False
    return [(r, c) for r in range(n) for c in range(n) if board[r][c]]
