"""Every answer is right, and three heuristics are not."""

from judge_trace import trace


def fits(name, value, assignment, constraints):
    values = {**assignment, name: value}
    return all(
        tuple(values[each] for each in scope) in allowed
        for scope, allowed in constraints
        if name in scope and all(each in values for each in scope)
    )


def prune(left, constraints):
    """One pass. A domain that shrinks late in it never reaches the earlier constraints."""
    for scope, allowed in constraints:
        rows = [row for row in allowed if all(row[i] in left[n] for i, n in enumerate(scope))]
        for i, name in enumerate(scope):
            left[name] = [value for value in left[name] if any(row[i] == value for row in rows)]
    return all(left.values())


def search(domains, constraints, clever, arcs):
    own = {name: [each for each in constraints if name in each[0]] for name in domains}
    around = {name: {n for scope, _ in own[name] for n in scope} - {name} for name in domains}
    assignment = {}

    def harm(name, value):
        # Scores the neighbours' first domains, whether they are assigned or not.
        return sum(
            not fits(other, x, {name: value}, own[name])
            for other in around[name]
            for x in domains[other]
        )

    def extend(left):
        waiting = [name for name in domains if name not in assignment]
        if not waiting:
            yield dict(assignment)
            return
        name, values = waiting[0], left[waiting[0]]
        if clever:
            # The minus sign for the degree is missing.
            name = min(waiting, key=lambda n: (len(left[n]), len(around[n] - assignment.keys())))
            values = sorted(left[name], key=lambda value: harm(name, value))
        for value in values:
            if fits(name, value, assignment, own[name]):
                trace(name, value)
                assignment[name] = value
                after = {**left, name: [value]}
                for other in around[name] - assignment.keys():
                    after[other] = [
                        x for x in left[other] if fits(other, x, assignment, own[other])
                    ]
                if all(after.values()) and (not arcs or prune(after, constraints)):
                    yield from extend(after)
                del assignment[name]

    return extend(domains)


def backtracking(domains, constraints):
    return next(search(domains, constraints, False, False), None)


def heuristics(domains, constraints):
    return next(search(domains, constraints, True, False), None)


def all_solutions(domains, constraints):
    return list(search(domains, constraints, True, True))
