"""The solver of every tutorial: in place, and every digit is traced before its test."""

from judge_trace import trace


def find_empty(board):
    for i in range(len(board)):
        for j in range(len(board[0])):
            if board[i][j] == 0:
                return (i, j)
    return None


def valid(board, num, pos):
    for i in range(9):
        if board[pos[0]][i] == num or board[i][pos[1]] == num:
            return False
    box_y, box_x = pos[0] // 3, pos[1] // 3
    for i in range(box_y * 3, box_y * 3 + 3):
        for j in range(box_x * 3, box_x * 3 + 3):
            if board[i][j] == num:
                return False
    return True


def solve(board):
    found = find_empty(board)
    if not found:
        return True
    row, col = found
    for num in range(1, 10):
        trace((row, col), num)
        if valid(board, num, found):
            board[row][col] = num
            if solve(board):
                return True
            board[row][col] = 0
    return False
