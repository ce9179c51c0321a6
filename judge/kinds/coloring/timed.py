"""The maps on which solvers are timed: those where tie-breaks hardly change the work."""

from functools import lru_cache
from itertools import combinations
from random import Random

from judge.kinds.coloring.instance import MapInstance, palette
from judge.kinds.coloring.planar import Edge, neighbor_rows, region_names

_REGIONS = 36


@lru_cache(maxsize=64)
def timed_maps(in_order: bool, seed: int) -> tuple[MapInstance, ...]:
    """One with a colouring and one without. `in_order` is for a task with `fixed_order`."""
    random = Random(f"{seed}/timed")
    sorts = random.sample([True, False], 2)
    return tuple(_chain(solvable, in_order, random) for solvable in sorts)


def _chain(solvable: bool, in_order: bool, random: Random) -> MapInstance:
    """A stacked triangulation, and one more border between its two ends.

    Any triangle forces the colour of every other region, so each legal search visits each region
    once for each way to colour its first triangle. Only at the far end does it learn whether the
    last border joins two regions of one colour.
    """
    while True:
        edges, forced = _stacked(random)
        degree = [len(row) for row in neighbor_rows(_REGIONS, edges)]
        # A search that starts with both ends of that border does three times the work, so
        # neither may stand out by its degree.
        plain = [region for region in range(_REGIONS) if 3 < degree[region] < max(degree) - 2]
        links = [
            (a, b)
            for a, b in combinations(plain, 2)
            if a < 5 and b >= _REGIONS - 5 and (forced[a] != forced[b]) == solvable
        ]
        if links := [link for link in links if link not in edges]:
            edges.append(random.choice(links))
            break
    place = range(_REGIONS) if in_order else random.sample(range(_REGIONS), _REGIONS)
    rows = neighbor_rows(_REGIONS, ((place[a], place[b]) for a, b in edges))
    neighbors = tuple(tuple(random.sample(row, len(row))) for row in rows)
    return MapInstance(region_names(_REGIONS, random), neighbors, palette(4))


def _stacked(random: Random) -> tuple[list[Edge], list[int]]:
    """Each region goes inside a triangle that holds the one before it."""
    edges = [(0, 1), (0, 2), (1, 2)]
    forced = [0, 1, 2]
    triangle = [0, 1, 2]
    for region in range(3, _REGIONS):
        edges += [(corner, region) for corner in triangle]
        forced.append(6 - sum(forced[corner] for corner in triangle))
        triangle = [*random.sample(triangle, 2), region]
    return edges, forced
