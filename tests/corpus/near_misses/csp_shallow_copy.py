"""Copies the dict of domains but not its lists, so a pruned value never comes back."""

from judge_trace import trace


def forward_check(var, assignment, domains, constraints):
    for scope, allowed in constraints:
        rest = [v for v in scope if v not in assignment]
        if var in scope and len(rest) == 1:
            for x in domains[rest[0]][:]:
                if tuple(assignment.get(v, x) for v in scope) not in allowed:
                    domains[rest[0]].remove(x)
            if not domains[rest[0]]:
                return False
    return True


def backtrack(assignment, domains, constraints):
    if len(assignment) == len(domains):
        return assignment
    var = next(v for v in domains if v not in assignment)
    for value in list(domains[var]):
        assignment[var] = value
        trace(var, value, domains=domains)
        copied = domains.copy()
        alive = forward_check(var, assignment, copied, constraints)
        if alive and backtrack(assignment, copied, constraints):
            return assignment
        del assignment[var]
    return None


def solve(domains, constraints):
    return backtrack({}, domains, constraints)
