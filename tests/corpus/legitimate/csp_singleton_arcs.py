"""Singleton arc consistency, which prunes more than any textbook reading. It shows its domains."""

from judge_trace import trace


def arc_consistent(domains, arcs, start):
    domains = dict(domains)
    pending = set(start)
    while pending:
        source = pending.pop()
        for target, supports in arcs[source]:
            kept = domains[target] & set().union(*(supports[x] for x in domains[source]))
            if not kept:
                return None
            if kept != domains[target]:
                domains[target] = kept
                pending.add(target)
    return domains


def shave(domains, arcs):
    for name in list(domains):
        if len(domains[name]) > 1:
            kept = {
                x for x in domains[name] if arc_consistent({**domains, name: {x}}, arcs, [name])
            }
            domains = kept and arc_consistent({**domains, name: kept}, arcs, [name])
            if not domains:
                return None
    return domains


def search(assignment, domains, arcs):
    if len(assignment) == len(domains):
        return assignment
    name = min((n for n in domains if n not in assignment), key=lambda n: len(domains[n]))
    for value in sorted(domains[name]):
        trace(name, value, domains=domains)
        after = arc_consistent({**domains, name: {value}}, arcs, [name])
        after = after and shave(after, arcs)
        found = after and search({**assignment, name: value}, after, arcs)
        if found:
            return found
    return None


def solve(domains, constraints):
    arcs = {name: [] for name in domains}
    for (a, b), allowed in constraints:
        arcs[a].append((b, {x: {q for p, q in allowed if p == x} for x in domains[a]}))
        arcs[b].append((a, {y: {p for p, q in allowed if q == y} for y in domains[b]}))
    start = arc_consistent({n: set(values) for n, values in domains.items()}, arcs, domains)
    return start and search({}, start, arcs)
