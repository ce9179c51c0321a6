"""Goes on after recording a full board, where every row of the column beyond it fails."""

from judge_trace import trace


def every(n):
    found, taken = [], {}

    def advance(column):
        if column == n:
            found.append(list(taken))
        for row in range(n):
            trace(column, row)
            if row in taken or any(abs(row - r) == column - c for r, c in taken.items()):
                continue
            taken[row] = column
            advance(column + 1)
            taken.popitem()

    advance(0)
    return found
