"""One of the three marks stays when a queen is taken back, so placements are missed."""

from judge_trace import trace


def every(n):
    row_used = [False] * n
    rising = [False] * (2 * n)
    falling = [False] * (2 * n)
    position = [None] * n
    found = []

    def try_column(c):
        if c == n:
            found.append(position[:])
            return
        for r in range(n):
            if not (row_used[r] or rising[r + c] or falling[r - c + n]):
                trace(c, r)
                position[c] = r
                row_used[r] = rising[r + c] = falling[r - c + n] = True
                try_column(c + 1)
                row_used[r] = rising[r + c] = False
                position[c] = None

    try_column(0)
    return found
