"""Adds up the sizes of the domains that a colour would shrink."""

from judge_trace import trace


def solve(neighbors, colors):
    def extend(done, left):
        if not left:
            return done
        region = min(left, key=lambda r: len(left[r]))
        around = [other for other in neighbors[region] if other in left]

        def harm(color):
            return sum(len(left[other]) for other in around if color in left[other])

        for color in sorted(sorted(left[region]), key=harm):
            trace(region, color)
            rest = {r: left[r] - {color} if r in around else left[r] for r in left if r != region}
            if all(rest.values()) and (whole := extend({**done, region: color}, rest)):
                return whole
        return None

    return extend({}, {region: set(colors) for region in neighbors})
