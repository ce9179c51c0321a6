def prop_fc(constraints):
    """Check forward: where a constraint has one unassigned variable, prune that one's `left`.

    Return False if a variable has no value left, and otherwise True.
    """
    raise NotImplementedError
