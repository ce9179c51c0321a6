"""Takes the first safe row of each column and gives up at a dead end."""

from judge_trace import trace


def solve(n):
    queens = []
    for col in range(n):
        for row in range(n):
            trace(col, row)
            if all(row != q and abs(row - q) != col - i for i, q in enumerate(queens)):
                queens.append(row)
                break
        else:
            return None
    return queens
