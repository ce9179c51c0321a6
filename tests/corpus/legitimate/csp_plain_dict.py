"""Plain backtracking, which tests every constraint whose variables all have values."""

from judge_trace import trace


def consistent(assignment, constraints):
    for scope, allowed in constraints:
        if any(v not in assignment for v in scope):
            continue
        if tuple(assignment[v] for v in scope) not in allowed:
            return False
    return True


def solve(domains, constraints, assignment=None):
    if assignment is None:
        assignment = {}
    unassigned = [v for v in domains if v not in assignment]
    if not unassigned:
        return assignment
    first = unassigned[0]
    for value in domains[first]:
        trace(first, value)
        attempt = assignment.copy()
        attempt[first] = value
        if consistent(attempt, constraints):
            result = solve(domains, constraints, attempt)
            if result is not None:
                return result
    return None
