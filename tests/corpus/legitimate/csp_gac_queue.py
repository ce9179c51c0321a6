"""Generalised arc consistency from a queue of (variable, constraint), on deep copies."""

from collections import deque
from copy import deepcopy

from judge_trace import trace


def has_support(var, value, constraint, domains):
    scope, allowed = constraint
    place = scope.index(var)
    for row in allowed:
        if row[place] == value and all(row[i] in domains[v] for i, v in enumerate(scope)):
            return True
    return False


def gac(domains, constraints, changed=None):
    queue = deque(
        (v, i)
        for i, (scope, _) in enumerate(constraints)
        if changed is None or changed in scope
        for v in scope
    )
    while queue:
        var, i = queue.popleft()
        kept = [x for x in domains[var] if has_support(var, x, constraints[i], domains)]
        if not kept:
            return False
        if kept != domains[var]:
            domains[var] = kept
            for j, (scope, _) in enumerate(constraints):
                if j != i and var in scope:
                    queue.extend((v, j) for v in scope if v != var and (v, j) not in queue)
    return True


def search(assignment, domains, constraints, found, smallest, wanted):
    free = [v for v in domains if v not in assignment]
    if not free:
        found.append(dict(assignment))
        return
    var = min(free, key=lambda v: len(domains[v])) if smallest else free[0]
    for value in domains[var]:
        trace(var, value)
        assignment[var] = value
        narrowed = deepcopy(domains)
        narrowed[var] = [value]
        if gac(narrowed, constraints, var):
            search(assignment, narrowed, constraints, found, smallest, wanted)
        del assignment[var]
        if len(found) == wanted:
            return


def solve(domains, constraints):
    found = []
    if gac(domains, constraints):
        search({}, domains, constraints, found, False, 1)
    return found[0] if found else None


def every(domains, constraints):
    found = []
    if gac(domains, constraints):
        search({}, domains, constraints, found, True, None)
    return found
