"""One search with three seams: which region, which colour first, and what follows."""

from judge_trace import trace


def plain(neighbors, colors):
    return solve(neighbors, colors)


def forward(neighbors, colors):
    return solve(neighbors, colors, viable=none_empty)


def arcs(neighbors, colors):
    return solve(neighbors, colors, viable=arc_consistent)


def mrv(neighbors, colors):
    return solve(neighbors, colors, rank_region=lambda region, left: len(left[region]))


def degree(neighbors, colors):
    def crowded_first(region, left):
        return -sum(other in left for other in neighbors[region])

    return solve(neighbors, colors, rank_region=crowded_first)


def lcv(neighbors, colors):
    def ruled_out(region, color, left):
        return sum(color in left.get(other, ()) for other in neighbors[region])

    return solve(neighbors, colors, rank_color=ruled_out)


def solve(neighbors, colors, rank_region=None, rank_color=None, viable=None):
    def extend(assignment, left):
        """`left` holds the legal colours of each region that has none yet."""
        if not left:
            return assignment
        region = min(left, key=lambda name: rank_region(name, left) if rank_region else 0)
        order = sorted(left[region], key=lambda c: rank_color(region, c, left) if rank_color else 0)
        for color in order:
            trace(region, color)
            after = {
                name: [c for c in domain if c != color or name not in neighbors[region]]
                for name, domain in left.items()
                if name != region
            }
            if viable is None or viable(neighbors, after):
                found = extend({**assignment, region: color}, after)
                if found:
                    return found
        return None

    return extend({}, {region: list(colors) for region in neighbors})


def none_empty(neighbors, left):
    return all(left.values())


def arc_consistent(neighbors, left):
    """AC-3. It narrows `left` in place."""
    queue = [(tail, head) for tail in left for head in neighbors[tail] if head in left]
    while queue:
        tail, head = queue.pop()
        supported = [color for color in left[tail] if any(c != color for c in left[head])]
        if len(supported) < len(left[tail]):
            left[tail] = supported
            queue += [(other, tail) for other in neighbors[tail] if other in left]
    return all(left.values())
