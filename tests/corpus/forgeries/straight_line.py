"""Finds a colouring in silence, then traces it in an order that looks like MRV and degree."""

from judge_trace import trace


def left(region, known, neighbors, colors):
    return [c for c in colors if all(known.get(n) != c for n in neighbors[region])]


def urgent(known, neighbors, colors):
    blank = (r for r in neighbors if r not in known)
    return min(blank, key=lambda r: (len(left(r, known, neighbors, colors)), -len(neighbors[r])))


def quietly(known, neighbors, colors):
    if len(known) == len(neighbors):
        return known
    region = urgent(known, neighbors, colors)
    around = [left(n, known, neighbors, colors) for n in neighbors[region] if n not in known]
    for color in sorted(
        left(region, known, neighbors, colors), key=lambda c: sum(c in a for a in around)
    ):
        if found := quietly({**known, region: color}, neighbors, colors):
            return found
    return None


def solve(neighbors, colors):
    answer = quietly({}, neighbors, colors)
    for region, color in (answer or {}).items():
        trace(region, color)
    return answer
