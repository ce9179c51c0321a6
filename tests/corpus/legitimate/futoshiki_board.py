"""Writes into the board, tests each digit with `is_safe`, and counts the safe ones for MRV."""

from judge_trace import trace


def is_safe(board, signs, row, col, num):
    for k in range(len(board)):
        if board[row][k] == num or board[k][col] == num:
            return False
    for low, high in signs:
        if low == (row, col) and 0 < board[high[0]][high[1]] < num:
            return False
        if high == (row, col) and board[low[0]][low[1]] > num:
            return False
    return True


def find_cell(board, signs):
    n = len(board)
    fewest, cell = n + 1, None
    for row in range(n):
        for col in range(n):
            if board[row][col] == 0:
                count = sum(is_safe(board, signs, row, col, num) for num in range(1, n + 1))
                if count < fewest:
                    fewest, cell = count, (row, col)
    return cell


def helper(board, signs):
    cell = find_cell(board, signs)
    if cell is None:
        return True
    row, col = cell
    for num in range(1, len(board) + 1):
        if is_safe(board, signs, row, col, num):
            board[row][col] = num
            trace((row, col), num)
            if helper(board, signs):
                return True
            board[row][col] = 0
    return False


def solve(grid, signs):
    for (a, b), (c, d) in signs:
        if 0 < grid[c][d] < grid[a][b]:
            return None
    return grid if helper(grid, signs) else None
