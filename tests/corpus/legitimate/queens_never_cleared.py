"""A global array that is overwritten and never cleared."""

from judge_trace import trace

q = []
total = []


def check(k):
    return not any(q[j] == q[k] or abs(q[j] - q[k]) == k - j for j in range(k))


def queen(k, n, first):
    if k == n:
        total.append(tuple(q))
        return
    for i in range(n):
        q[k] = i
        trace(k, i)
        if check(k):
            queen(k + 1, n, first)
            if first and total:
                return


def every(n, first=False):
    q[:] = [0] * n
    total.clear()
    queen(0, n, first)
    return total


def solve(n):
    return total[0] if every(n, True) else None
