"""Prunes, but never looks at what forward_check returns."""

from copy import deepcopy

from judge_trace import trace


def forward_check(region, color, domains, neighbors):
    ok = True
    for n in neighbors[region]:
        if color in domains[n]:
            domains[n].remove(color)
            ok = ok and len(domains[n]) > 0
    return ok


def bt(index, solution, domains, neighbors):
    regions = list(neighbors.keys())
    if index == len(regions):
        return solution
    region = regions[index]
    for color in domains[region]:
        trace(region, color)
        new_domains = deepcopy(domains)
        new_solution = deepcopy(solution)
        new_solution[region] = color
        forward_check(region, color, new_domains, neighbors)
        r = bt(index + 1, new_solution, new_domains, neighbors)
        if r:
            return r
    return None


def solve(neighbors, colors):
    return bt(0, {}, {r: list(colors) for r in neighbors}, neighbors)
