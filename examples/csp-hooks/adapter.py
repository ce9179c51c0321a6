"""Builds the engine's objects, and starts its search with the student's hooks."""

import engine


def solve(domains, constraints, *hooks):
    variables = {name: engine.Variable(name, values) for name, values in domains.items()}
    built = [engine.Constraint([variables[name] for name in s], rows) for s, rows in constraints]
    if engine.search(list(variables.values()), built, *hooks):
        return {name: variable.value for name, variable in variables.items()}
    return None


def propagator(domains, constraints):
    from propagators import prop_fc

    return solve(domains, constraints, prop_fc)


def ordering(domains, constraints):
    from orderings import ord_mrv
    from propagators import prop_fc

    return solve(domains, constraints, prop_fc, ord_mrv)


def translate(variable, value):
    return variable.name, value
