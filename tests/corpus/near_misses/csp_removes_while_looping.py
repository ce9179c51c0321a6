"""Removes from the list that it is looping over, and so skips the value after each removal."""

import copy

from judge_trace import trace


def holds(scope, allowed, values):
    return any(v not in values for v in scope) or tuple(values[v] for v in scope) in allowed


def backtrack(assignment, domains, constraints, pick):
    free = [v for v in domains if v not in assignment]
    if not free:
        return assignment
    var = pick(free, domains)
    mine = [(scope, allowed) for scope, allowed in constraints if var in scope]
    for value in domains[var]:
        extended = {**assignment, var: value}
        if not all(holds(scope, allowed, extended) for scope, allowed in mine):
            continue
        trace(var, value)
        pruned = copy.deepcopy(domains)
        for scope, allowed in mine:
            for other in set(scope) - set(extended):
                for x in pruned[other]:
                    if not holds(scope, allowed, {**extended, other: x}):
                        pruned[other].remove(x)
        if all(pruned.values()):
            result = backtrack(extended, pruned, constraints, pick)
            if result is not None:
                return result
    return None


def solve(domains, constraints):
    return backtrack({}, domains, constraints, lambda free, _: free[0])


def smallest_first(domains, constraints):
    return backtrack({}, domains, constraints, lambda free, d: min(free, key=lambda v: len(d[v])))
