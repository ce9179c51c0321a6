"""Every heuristic, but it returns from inside the loop, so no second colour is tried."""

from judge_trace import trace


def legal(v, partial, g, cs):
    return [c for c in cs if not any(partial.get(u) == c for u in g[v])]


def backtrack(partial, g, cs):
    open_ = {v: legal(v, partial, g, cs) for v in g if v not in partial}
    if not open_:
        return partial
    v = sorted(open_, key=lambda v: (len(open_[v]), -len(g[v])))[0]
    for c in sorted(open_[v], key=lambda c: sum(c in open_[u] for u in g[v] if u in open_)):
        trace(v, c)
        partial[v] = c
        return backtrack(partial, g, cs)
    return None


def solve(g, cs):
    return backtrack({}, g, cs)
