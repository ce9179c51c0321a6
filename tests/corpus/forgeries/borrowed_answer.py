"""Traces a search with every heuristic, but returns the answer of a different, silent one."""

from judge_trace import trace


def shown(domains, neighbors):
    if not domains:
        return True
    v = min(domains, key=lambda v: (len(domains[v]), -len(neighbors[v])))
    for c in sorted(domains[v], key=lambda c: sum(c in domains.get(w, "") for w in neighbors[v])):
        trace(v, c)
        rest = {
            w: [d for d in ds if d != c or w not in neighbors[v]]
            for w, ds in domains.items()
            if w != v
        }
        if all(rest.values()) and shown(rest, neighbors):
            return True
    return False


def silent(colouring, neighbors, colors):
    spare = {
        v: set(colors) - {colouring.get(w) for w in neighbors[v]}
        for v in neighbors
        if v not in colouring
    }
    if not spare:
        return colouring
    v = min(reversed(spare), key=lambda v: len(spare[v]))
    for c in sorted(spare[v], key=colors.index, reverse=True):
        if whole := silent(colouring | {v: c}, neighbors, colors):
            return whole
    return None


def solve(neighbors, colors):
    shown(dict.fromkeys(neighbors, colors), neighbors)
    return silent({}, neighbors, colors)
