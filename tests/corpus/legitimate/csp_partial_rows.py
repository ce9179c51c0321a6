"""A value is possible while each of its tables has a row that agrees with the assignment."""

from judge_trace import trace


def possible(assignment, scope, allowed):
    return any(
        all(assignment.get(var, value) == value for var, value in zip(scope, row, strict=True))
        for row in allowed
    )


def remaining(var, assignment, domains, touching):
    return [
        value
        for value in domains[var]
        if all(possible({**assignment, var: value}, *each) for each in touching[var])
    ]


def backtrack(assignment, domains, touching, neighbours):
    left = {v: remaining(v, assignment, domains, touching) for v in domains if v not in assignment}
    if not left:
        return assignment
    var = min(left, key=lambda v: (len(left[v]), -len(neighbours[v] & left.keys())))

    def kept(value):
        after = {**assignment, var: value}
        return sum(len(remaining(v, after, left, touching)) for v in neighbours[var] & left.keys())

    for value in sorted(left[var], key=kept, reverse=True):
        trace(var, value)
        result = backtrack({**assignment, var: value}, domains, touching, neighbours)
        if result is not None:
            return result
    return None


def solve(domains, constraints):
    touching = {v: [each for each in constraints if v in each[0]] for v in domains}
    neighbours = {v: {w for scope, _ in touching[v] for w in scope} - {v} for v in domains}
    return backtrack({}, domains, touching, neighbours)
