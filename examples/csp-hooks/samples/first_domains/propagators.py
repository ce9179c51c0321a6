def prop_fc(constraints):
    for constraint in constraints:
        if len(constraint.unassigned()) == 1:
            [last] = constraint.unassigned()
            last.left = [value for value in last.left if constraint.allows(last, value)]
            if not last.left:
                return False
    return True
