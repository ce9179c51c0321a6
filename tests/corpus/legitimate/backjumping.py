"""Conflict-directed backjumping in the order given."""

from judge_trace import trace


def solve(neighbors, colors):
    regions = tuple(neighbors)
    rank = {r: i for i, r in enumerate(regions)}
    given = {}

    def label(level):
        """None on success, or else the regions to blame."""
        if level == len(regions):
            return None
        me = regions[level]
        blame = set()
        for color in colors:
            culprits = [r for r in neighbors[me] if given.get(r) == color]
            if culprits:
                blame.add(min(culprits, key=rank.get))
                continue
            trace(me, color)
            given[me] = color
            below = label(level + 1)
            if below is None:
                return None
            del given[me]
            if me not in below:
                return below
            blame |= below - {me}
        return blame

    return given if label(0) is None else None
