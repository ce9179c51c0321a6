"""A backtracking search with hooks for a propagator and for an ordering."""

from judge_trace import trace


class Variable:
    def __init__(self, name, domain):
        self.name = name
        self.domain = list(domain)  # All its values.
        self.left = list(domain)  # Those that are not pruned.
        self.value = None


class Constraint:
    def __init__(self, scope, allowed):
        self.scope, self.allowed = scope, allowed

    def unassigned(self):
        return [variable for variable in self.scope if variable.value is None]

    def allows(self, variable, value):
        """Every other variable of the scope must have a value."""
        return tuple(value if v is variable else v.value for v in self.scope) in self.allowed


def first_unassigned(variables):
    return variables[0]


def search(variables, constraints, propagate, choose=first_unassigned, assigned=None):
    """Gives every variable a value, if that can be done. Returns whether it could."""
    near = [each for each in constraints if assigned is None or assigned in each.scope]
    before = [(variable, list(variable.left)) for variable in variables]
    if propagate(near):
        unassigned = [variable for variable in variables if variable.value is None]
        if not unassigned:
            return True
        chosen = choose(unassigned)
        for value in list(chosen.left):
            trace(chosen, value)
            chosen.value = value
            if search(variables, constraints, propagate, choose, chosen):
                return True
            chosen.value = None
    for variable, left in before:
        variable.left = left
    return False
