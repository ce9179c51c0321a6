"""Establishes arc consistency once, before the search, and then only checks forward."""

from judge_trace import trace


def revise(domains, scope, allowed):
    rows = [row for row in allowed if all(row[i] in domains[v] for i, v in enumerate(scope))]
    before = [domains[v] for v in scope]
    for i, v in enumerate(scope):
        domains[v] = [x for x in domains[v] if any(row[i] == x for row in rows)]
    return before != [domains[v] for v in scope]


def every(domains, constraints):
    while any(revise(domains, scope, allowed) for scope, allowed in constraints):
        pass
    solutions = []

    def search(assignment, left):
        free = [v for v in left if v not in assignment]
        if not free:
            solutions.append(assignment)
            return
        var = min(free, key=lambda v: len(left[v]))
        for value in left[var]:
            trace(var, value)
            after = {**left, var: [value]}
            for scope, allowed in constraints:
                if var in scope and sum(v in free for v in scope) == 2:
                    revise(after, scope, allowed)
            if all(after.values()):
                search({**assignment, var: value}, after)

    search({}, domains)
    return solutions
