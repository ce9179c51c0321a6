"""Takes regions by MRV and degree, tries the best colour, and then the rest as they were given."""

from judge_trace import trace


def solve(neighbors, colors):
    chosen = {}

    def options(region):
        taken = {chosen.get(other) for other in neighbors[region]}
        return [color for color in colors if color not in taken]

    def waiting(regions):
        return [region for region in regions if region not in chosen]

    def step():
        if not waiting(neighbors):
            return True
        region = min(
            waiting(neighbors), key=lambda r: (len(options(r)), -len(waiting(neighbors[r])))
        )
        queue = options(region)
        if queue:
            losses = [
                sum(c in options(other) for other in waiting(neighbors[region])) for c in queue
            ]
            queue.insert(0, queue.pop(losses.index(min(losses))))
        for color in queue:
            trace(region, color)
            chosen[region] = color
            if step():
                return True
            del chosen[region]
        return False

    return chosen if step() else None
