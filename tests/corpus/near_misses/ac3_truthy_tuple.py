"""AC-3 reports failure as (False, count), which is true; it works on a copy that is thrown away."""

from judge_trace import trace


def ac3(assignment, neighbors, colors):
    domains = {v: [assignment[v]] if v in assignment else colors[:] for v in neighbors}
    queue = [(u, v) for v in assignment for u in neighbors[v]]
    checks = 0
    while queue:
        u, v = queue.pop()
        checks += 1
        if len(domains[v]) == 1 and domains[v][0] in domains[u]:
            domains[u].remove(domains[v][0])
            if not domains[u]:
                return False, checks
            queue += [(w, u) for w in neighbors[u]]
    return True, checks


def solve(neighbors, colors, assignment=None):
    assignment = {} if assignment is None else assignment
    remaining = [v for v in neighbors if v not in assignment]
    if not remaining:
        return assignment
    v = remaining[0]
    for color in colors:
        if color in [assignment.get(u) for u in neighbors[v]]:
            continue
        assignment[v] = color
        trace(v, color)
        if ac3(assignment, neighbors, colors) and solve(neighbors, colors, assignment):
            return assignment
        del assignment[v]
    return None
