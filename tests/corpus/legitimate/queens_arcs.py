"""Maintains arc consistency, from left to right or by MRV."""

from judge_trace import trace


def ac3(D, changed):
    todo = [changed]
    while todo:
        j = todo.pop()
        for i in range(len(D)):
            if i == j or len(D[j]) > 3:
                continue
            ok = [a for a in D[i] if any(a != b and abs(a - b) != abs(i - j) for b in D[j])]
            if not ok:
                return False
            if len(ok) < len(D[i]):
                D[i] = ok
                todo.append(i)
    return True


def bt(A, D, choose):
    if len(A) == len(D):
        return [A[i] for i in range(len(D))]
    i = choose([i for i in range(len(D)) if i not in A], D)
    for a in D[i]:
        trace(i, a)
        A[i] = a
        E = list(D)
        E[i] = [a]
        if ac3(E, i) and (rows := bt(A, E, choose)):
            return rows
        del A[i]
    return None


def in_order(n):
    return bt({}, [list(range(n))] * n, lambda free, D: free[0])


def solve(n):
    return bt({}, [list(range(n))] * n, lambda free, D: min(free, key=lambda i: len(D[i])))
