"""LCV is scored on the original domains, so all colours tie."""

from judge_trace import trace


def solve(neighbors, colors):
    domains = {v: set(colors) for v in neighbors}
    assignment = {}

    def fits(v, c):
        return c not in (assignment.get(n) for n in neighbors[v])

    def select_unassigned_variable():
        pool = (v for v in neighbors if v not in assignment)
        return min(
            pool, key=lambda v: (sum(fits(v, c) for c in colors), -len(neighbors[v])), default=None
        )

    def order_domain_values(v):
        return sorted(
            colors, key=lambda c: sum(c in domains[n] for n in neighbors[v] if n not in assignment)
        )

    def backtrack():
        v = select_unassigned_variable()
        if v is None:
            return assignment
        for c in order_domain_values(v):
            trace(v, c)
            if fits(v, c):
                assignment[v] = c
                if backtrack():
                    return assignment
                assignment.pop(v)
        return None

    return backtrack()
