"""Prefers the colour used least so far."""

from collections import Counter

from judge_trace import trace


class Colouring(dict):
    def allowed(self, around, palette):
        return [p for p in palette if p not in map(self.get, around)]


def grow(current, graph, palette):
    gaps = [v for v in graph if v not in current]
    if not gaps:
        return True
    v = min(gaps, key=lambda v: (len(current.allowed(graph[v], palette)), -len(graph[v])))
    usage = Counter(current.values())
    for p in sorted(current.allowed(graph[v], palette), key=usage.__getitem__):
        trace(v, p, depth=len(current))
        current[v] = p
        if grow(current, graph, palette):
            return True
        del current[v]
    return False


def solve(graph, palette):
    current = Colouring()
    return dict(current) if grow(current, graph, palette) else None
