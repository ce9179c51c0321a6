"""Handed in half finished."""

from judge_trace import trace


def free_colors(neighbors, colors, chosen, region):
    taken = {chosen[other] for other in neighbors[region]}
    return [color for color in colors if color not in taken]


def solve(neighbors, colors, chosen, pick):
    waiting = [region for region in neighbors if chosen.get(region) is None]
    if not waiting:
        return chosen
    region = pick(waiting, chosen)
    for color in free_colors(neighbors, colors, chosen, region):
        trace(region, color)
        chosen[region] = color
        if solve(neighbors, colors, chosen, pick):
            return chosen
        chosen[region] = None
    return None


def backtracking(neighbors, colors):
    return solve(neighbors, colors, dict.fromkeys(neighbors), lambda waiting, chosen: waiting[0])


def heuristics(neighbors, colors):
    def fewest_colors(waiting, chosen):
        return min(waiting, key=lambda name: len(free_colors(neighbors, colors, chosen, name)))

    return solve(neighbors, colors, {}, fewest_colors)
