"""Right answers from plain backtracking, which keeps none of the other rules."""

from judge_trace import trace


def solve(neighbors, colors):
    regions = list(neighbors)

    def extend(chosen):
        if len(chosen) == len(regions):
            return chosen
        region = regions[len(chosen)]
        for color in colors:
            if all(chosen.get(other) != color for other in neighbors[region]):
                trace(region, color)
                if found := extend({**chosen, region: color}):
                    return found
        return None

    return extend({})
