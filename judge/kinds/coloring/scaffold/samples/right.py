"""MRV with degree for its ties, LCV and forward checking."""

from judge_trace import trace


def solve(neighbors, colors):
    left = {region: list(colors) for region in neighbors}
    chosen = {}

    def open_neighbors(region):
        return [other for other in neighbors[region] if other not in chosen]

    def urgency(region):
        return len(left[region]), -len(open_neighbors(region))

    def search():
        if len(chosen) == len(neighbors):
            return True
        region = min((each for each in neighbors if each not in chosen), key=urgency)
        around = open_neighbors(region)
        losers = {color: [n for n in around if color in left[n]] for color in left[region]}
        for color in sorted(losers, key=lambda color: len(losers[color])):
            trace(region, color)
            chosen[region] = color
            for other in losers[color]:
                left[other].remove(color)
            if all(left[other] for other in around) and search():
                return True
            for other in losers[color]:
                left[other].append(color)
            del chosen[region]
        return False

    return chosen if search() else None
