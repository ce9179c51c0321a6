def ord_mrv(variables):
    return min(variables, key=lambda variable: len(variable.left))
