"""What it calls AC-3 revises each later column against the new queen only."""

from judge_trace import trace


def ac3(masks, col, row):
    out = masks[:]
    for c in range(col + 1, len(masks)):
        bit = 1 << row
        out[c] &= ~(bit | bit << (c - col) | bit >> (c - col))
        if out[c] == 0:
            return None
    return out


def solve(n):
    answer = []

    def column(masks):
        col = len(answer)
        if col == n:
            return True
        for row in range(n):
            if masks[col] & (1 << row):
                answer.append(row)
                trace(col, row)
                reduced = ac3(masks, col, row)
                if reduced and column(reduced):
                    return True
                answer.pop()
        return False

    return answer if column([2**n - 1] * n) else None
