"""MRV, LCV and forward checking are right; the degree function is never called."""

from judge_trace import trace


def degree(var, neighbors):
    return len(neighbors[var])


def lcv(var, domains, neighbors):
    return sorted(domains[var], key=lambda c: sum(c in domains.get(n, ()) for n in neighbors[var]))


def backtracking(assignment, domains, neighbors):
    if not domains:
        return True
    var = min(domains, key=lambda v: len(domains[v]))
    for value in lcv(var, domains, neighbors):
        trace(var, value)
        assignment[var] = value
        pruned = {v: list(d) for v, d in domains.items() if v != var}
        for n in neighbors[var]:
            if value in pruned.get(n, ()):
                pruned[n].remove(value)
        if all(pruned.values()) and backtracking(assignment, pruned, neighbors):
            return True
        del assignment[var]
    return False


def solve(neighbors, colors):
    assignment = {}
    backtracking(assignment, dict.fromkeys(neighbors, colors), neighbors)
    return assignment or None
