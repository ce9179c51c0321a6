"""A queue with a visited set, as in a graph search: no constraint is revised a second time."""

from collections import deque

from judge_trace import trace


def gac(start, domains, constraints):
    queue = deque(i for i, (scope, _) in enumerate(constraints) if start in scope)
    visited = set(queue)
    while queue:
        scope, allowed = constraints[queue.popleft()]
        rows = [r for r in allowed if all(r[k] in domains[v] for k, v in enumerate(scope))]
        if not rows:
            return False
        for k, var in enumerate(scope):
            column = {r[k] for r in rows}
            if column != domains[var]:
                domains[var] = column
                for i, (other, _) in enumerate(constraints):
                    if var in other and i not in visited:
                        visited.add(i)
                        queue.append(i)
    return True


def search(assignment, domains, constraints):
    free = [v for v in domains if v not in assignment]
    if not free:
        yield assignment
        return
    var = min(free, key=lambda v: len(domains[v]))
    for value in sorted(domains[var]):
        trace(var, value)
        after = {**domains, var: {value}}
        if gac(var, after, constraints):
            yield from search({**assignment, var: value}, after, constraints)


def every(domains, constraints):
    return list(search({}, {v: set(values) for v, values in domains.items()}, constraints))


def solve(domains, constraints):
    return next(search({}, {v: set(values) for v, values in domains.items()}, constraints), None)
