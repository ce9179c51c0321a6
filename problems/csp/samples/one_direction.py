"""Files each constraint under its last variable only, and leaves out all but the binary ones."""

from judge_trace import trace


def search(domains, constraints):
    into = {name: [] for name in domains}
    for scope, allowed in constraints:
        if len(scope) == 2:
            into[scope[1]].append((scope[0], allowed))
    assignment = {}

    def legal(name):
        tests = [(assignment[other], rows) for other, rows in into[name] if other in assignment]
        return [x for x in domains[name] if all((y, x) in rows for y, rows in tests)]

    def extend():
        if len(assignment) == len(domains):
            yield dict(assignment)
            return
        name = min((n for n in domains if n not in assignment), key=lambda n: len(legal(n)))
        for value in legal(name):
            trace(name, value)
            assignment[name] = value
            yield from extend()
            del assignment[name]

    return extend()


def backtracking(domains, constraints):
    return next(search(domains, constraints), None)


heuristics = backtracking


def all_solutions(domains, constraints):
    return list(search(domains, constraints))
