def backtrack(map, state, domain):
    raise NotImplementedError


def backtrack_fc(map, state, domain):
    raise NotImplementedError


def backtrack_mrv(map, state, domain):
    raise NotImplementedError
