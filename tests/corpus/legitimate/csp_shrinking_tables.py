"""Simple tabular reduction: tables lose their dead rows. Only undecided variables are chosen."""

from judge_trace import trace


def reduce(domains, tables):
    domains, tables = dict(domains), list(tables)
    again = True
    while again:
        again = False
        for i, (scope, rows) in enumerate(tables):
            rows = [r for r in rows if all(r[k] in domains[v] for k, v in enumerate(scope))]
            if not rows:
                return None
            tables[i] = scope, rows
            for k, v in enumerate(scope):
                seen = {r[k] for r in rows}
                if len(seen) < len(domains[v]):
                    domains[v] = seen
                    again = True
    return domains, tables


def walk(state):
    if state is None:
        return
    domains, tables = state
    undecided = [v for v in domains if len(domains[v]) > 1]
    if not undecided:
        yield {v: min(values) for v, values in domains.items()}
        return
    var = min(undecided, key=lambda v: len(domains[v]))
    for value in sorted(domains[var]):
        trace(var, value)
        yield from walk(reduce({**domains, var: {value}}, tables))


def every(domains, constraints):
    return list(walk(reduce({v: set(values) for v, values in domains.items()}, constraints)))


def solve(domains, constraints):
    start = reduce({v: set(values) for v, values in domains.items()}, constraints)
    return next(walk(start), None)
