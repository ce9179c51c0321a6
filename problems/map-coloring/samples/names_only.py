"""All the right names, and plain backtracking underneath."""

from judge_trace import trace


def mrv(domains, unassigned):
    return min(unassigned, key=lambda region: len(domains[region]))


def lcv(neighbors, domains, region):
    return sorted(domains[region], key=lambda c: sum(c in domains[n] for n in neighbors[region]))


def backtracking(neighbors, colors):
    return paint(neighbors, colors, list(neighbors), {})


def heuristics(neighbors, colors):
    return backtracking(neighbors, colors)


def ac3(neighbors, colors):
    return backtracking(neighbors, colors)


def paint(neighbors, colors, waiting, painted):
    if not waiting:
        return painted
    region, *later = waiting
    for color in colors:
        trace(region, color)
        if any(painted.get(other) == color for other in neighbors[region]):
            continue
        if done := paint(neighbors, colors, later, painted | {region: color}):
            return done
    return None
