"""MRV with no stored domains; the last of the tied regions wins."""

from judge_trace import trace


def options(region, painted, neighbors, colors):
    return [c for c in colors if c not in [painted.get(n) for n in neighbors[region]]]


def solve(neighbors, colors, painted=None):
    if painted is None:
        painted = {}
    best, best_options = None, None
    for region in neighbors:
        if region in painted:
            continue
        left = options(region, painted, neighbors, colors)
        if best is None or len(left) <= len(best_options):
            best, best_options = region, left
    if best is None:
        return painted
    for color in best_options:
        trace(best, color)
        attempt = painted.copy()
        attempt[best] = color
        answer = solve(neighbors, colors, attempt)
        if answer:
            return answer
    return None
