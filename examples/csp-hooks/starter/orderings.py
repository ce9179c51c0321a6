def ord_mrv(variables):
    """Return one of these unassigned variables that has the fewest values left."""
    raise NotImplementedError
