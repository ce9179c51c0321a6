"""Its test of a digit is right, but its MRV counts only the row and the column."""

from judge_trace import trace


def in_lines(board, y, x):
    return set(board[y]) | {board[k][x] for k in range(9)}


def in_box(board, y, x):
    return {board[y // 3 * 3 + k // 3][x // 3 * 3 + k % 3] for k in range(9)}


def solve(board):
    blanks = [(y, x) for y in range(9) for x in range(9) if board[y][x] == 0]
    if blanks == []:
        return True
    y, x = max(blanks, key=lambda p: len(in_lines(board, *p)))
    for n in range(1, 10):
        if n not in in_lines(board, y, x) and n not in in_box(board, y, x):
            trace((y, x), n)
            board[y][x] = n
            if solve(board):
                return True
            board[y][x] = 0
    return False
