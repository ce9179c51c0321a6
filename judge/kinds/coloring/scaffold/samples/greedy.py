"""Gives each region in turn its first free colour, and gives up at the first dead end."""

from judge_trace import trace


def solve(neighbors, colors):
    chosen = {}
    for region, around in neighbors.items():
        free = [color for color in colors if all(chosen.get(other) != color for other in around)]
        if not free:
            return None
        trace(region, free[0])
        chosen[region] = free[0]
    return chosen
