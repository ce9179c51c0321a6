"""Splits the map into components and runs MRV and degree on each."""

from judge_trace import trace


def components(graph):
    seen = set()
    for root in graph:
        if root not in seen:
            seen.add(root)
            group = [root]
            for v in group:
                fresh = [w for w in graph[v] if w not in seen]
                seen.update(fresh)
                group += fresh
            yield group


def colour(group, graph, colors, out):
    table = {v: set(colors).difference(out.get(w) for w in graph[v]) for v in group if v not in out}
    if not table:
        return True
    v = min(table, key=lambda v: (len(table[v]), -sum(w in table for w in graph[v])))
    for c in table[v]:
        trace(v, c)
        out[v] = c
        if colour(group, graph, colors, out):
            return True
    out.pop(v, None)
    return False


def solve(graph, colors):
    out = {}
    for group in sorted(components(graph), key=len):
        if not colour(group, graph, colors, out):
            return None
    return out
