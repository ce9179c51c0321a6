"""Revises only the arcs into the assigned region: that is forward checking."""

from judge_trace import trace


def revise(D, x, y):
    D[x] = tuple(a for a in D[x] if D[y] != (a,))


def AC3(D, N, var):
    for x in N[var]:
        revise(D, x, var)
        if len(D[x]) == 0:
            return False
    return True


def MAC(A, D, N):
    if None not in A.values():
        return A
    var = next(x for x in A if A[x] is None)
    for a in D[var]:
        A[var] = a
        trace(var, a)
        D2 = dict(D)
        D2[var] = (a,)
        if AC3(D2, N, var) and MAC(A, D2, N):
            return A
    A[var] = None
    return None


def solve(N, colors):
    return MAC(dict.fromkeys(N), dict.fromkeys(N, tuple(colors)), N)
