"""The order is worked out before the search, when all domains are equal."""

from judge_trace import trace


def solve(neighbors, colors):
    domains = dict.fromkeys(neighbors, colors[:])
    order = sorted(neighbors, key=lambda r: (len(domains[r]), -len(neighbors[r])))
    tried = [0] * len(order)
    result = {}
    level = 0
    while level < len(order):
        if level < 0:
            return None
        region = order[level]
        result.pop(region, None)
        if tried[level] == len(colors):
            tried[level] = 0
            level -= 1
            continue
        color = domains[region][tried[level]]
        tried[level] += 1
        if all(result.get(n) != color for n in neighbors[region]):
            trace(region, color)
            result[region] = color
            level += 1
    return result
