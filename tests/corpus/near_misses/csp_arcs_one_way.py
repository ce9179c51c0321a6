"""AC-3 that makes an arc only from the first variable of each constraint to the second."""

from judge_trace import trace


def ac3(domains, constraints):
    queue = list(constraints)
    while queue:
        (x, y), allowed = queue.pop(0)
        kept = [a for a in domains[x] if any((a, b) in allowed for b in domains[y])]
        if not kept:
            return False
        if len(kept) < len(domains[x]):
            domains[x] = kept
            queue += [c for c in constraints if c[0][1] == x]
    return True


def backtrack(assignment, domains, constraints):
    for var in domains:
        if var not in assignment:
            break
    else:
        return assignment
    for value in domains[var]:
        trace(var, value)
        smaller = {**domains, var: [value]}
        if ac3(smaller, constraints):
            result = backtrack({**assignment, var: value}, smaller, constraints)
            if result:
                return result
    return None


def solve(domains, constraints):
    return backtrack({}, domains, constraints)
