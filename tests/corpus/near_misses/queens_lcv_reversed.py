"""MRV is right, but the row that leaves the fewest squares is tried first."""

from judge_trace import trace


def after(free, col, row):
    return {
        c: [r for r in rs if r != row and abs(r - row) != abs(c - col)]
        for c, rs in free.items()
        if c != col
    }


def step(free, board):
    if not free:
        return True
    col = min(free, key=lambda c: len(free[c]))
    for row in sorted(free[col], key=lambda r: sum(map(len, after(free, col, r).values()))):
        trace(col, row)
        board[col] = row
        if step(after(free, col, row), board):
            return True
        del board[col]
    return False


def solve(n):
    board = {}
    return board if step({c: list(range(n)) for c in range(n)}, board) else None
