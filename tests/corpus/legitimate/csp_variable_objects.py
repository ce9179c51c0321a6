"""Variable and constraint objects, and forward checking that returns what it pruned."""

from judge_trace import trace


class Variable:
    def __init__(self, name, values):
        self.name = name
        self.alive = dict.fromkeys(values, True)
        self.value = None
        self.constraints = []

    def current(self):
        return [x for x, alive in self.alive.items() if alive]


class Constraint:
    def __init__(self, scope, allowed):
        self.scope = scope
        self.allowed = allowed

    def unassigned(self):
        return [v for v in self.scope if v.value is None]


def propagate(constraints):
    pruned = []
    for constraint in constraints:
        if len(constraint.unassigned()) == 1:
            last = constraint.unassigned()[0]
            for x in last.current():
                row = tuple(x if v is last else v.value for v in constraint.scope)
                if row not in constraint.allowed:
                    last.alive[x] = False
                    pruned.append((last, x))
            if not last.current():
                return False, pruned
    return True, pruned


def degree(variable):
    """The constraints that it shares with another unassigned variable."""
    return sum(len(c.unassigned()) > 1 for c in variable.constraints)


def recurse(variables):
    free = [v for v in variables if v.value is None]
    if not free:
        return True
    variable = sorted(free, key=lambda v: (len(v.current()), -degree(v), str(v.name)))[0]
    for x in variable.current():
        variable.value = x
        trace(variable.name, x)
        alive, pruned = propagate(variable.constraints)
        if alive and recurse(variables):
            return True
        for other, y in pruned:
            other.alive[y] = True
        variable.value = None
    return False


def solve(domains, constraints):
    variables = {name: Variable(name, values) for name, values in domains.items()}
    built = [Constraint([variables[n] for n in scope], rows) for scope, rows in constraints]
    for constraint in built:
        for variable in constraint.scope:
            variable.constraints.append(constraint)
    if propagate(built)[0] and recurse(list(variables.values())):
        return {name: variable.value for name, variable in variables.items()}
    return None
