"""The instances on which solvers are timed: those where tie-breaks hardly change the work."""

from collections.abc import Collection
from functools import lru_cache
from itertools import combinations
from random import Random

from judge.core.terms import Goal, Kind, Rule
from judge.problems.instances import BoardInstance, Instance, MapInstance, palette
from judge.problems.planar import Edge, neighbor_rows, region_names

_QUEENS = 8
_REGIONS = 36


def untimeable(kind: Kind, goal: Goal, requires: Collection[Rule]) -> str:
    """Why equally right solvers would differ too much to be timed; empty if they would not."""
    if kind is Kind.QUEENS and goal is Goal.ONE:
        return "Finding one placement of queens cannot be timed fairly: luck decides."
    if kind is Kind.COLORING and not {Rule.MRV, Rule.FIXED_ORDER} & set(requires):
        return "Colouring cannot be timed fairly unless the task requires mrv or fixed_order."
    return ""


@lru_cache(maxsize=64)
def timed_instances(kind: Kind, requires: tuple[Rule, ...], seed: int) -> tuple[Instance, ...]:
    if kind is Kind.QUEENS:
        return (BoardInstance(_QUEENS),)
    random = Random(f"{seed}/timed")
    sorts = random.sample([True, False], 2)
    return tuple(_chain(solvable, Rule.FIXED_ORDER in requires, random) for solvable in sorts)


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
