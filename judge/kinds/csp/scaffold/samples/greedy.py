"""Gives each variable in turn its first value that fits, and gives up at the first dead end."""

from judge_trace import trace


def solve(domains, constraints):
    chosen = {}
    for name, values in domains.items():
        known = {*chosen, name}
        tests = [(scope, allowed) for scope, allowed in constraints if known.issuperset(scope)]
        for value in values:
            trace(name, value)
            chosen[name] = value
            if all(tuple(map(chosen.get, scope)) in allowed for scope, allowed in tests):
                break
        else:
            return None
    return chosen
