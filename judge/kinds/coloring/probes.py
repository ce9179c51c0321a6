"""The maps from which probes are chosen: connected, mostly planar, and labelled from the seed."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import count, cycle, repeat
from pathlib import Path
from random import Random

from pydantic import TypeAdapter

from judge.core.probes import Candidate, ProbePool
from judge.core.terms import Goal, Rule
from judge.kinds.coloring import built_probes as built
from judge.kinds.coloring.instance import MapInstance, Point, palette
from judge.kinds.coloring.planar import (
    Edge,
    neighbor_rows,
    plant,
    region_names,
    to_map,
    triangulation,
)

LARGEST = 24
_MOST_SHAPES = 1200
# The share of borders dropped, by colours. Sparse maps tell more orders apart.
_THINNING = {3: (0.0, 0.25), 4: (0.3, 0.55)}
# Larger or sparser maps have too many four-colourings to list.
LARGEST_FOR_ALL = 14
_THINNING_FOR_ALL = (0.0, 0.2)
_BLOCK_MAPS, _BLOCK_MAPS_FOR_ALL, _CLOSE_CALL_MAPS = 20, 4, 8
# Only some of the third colours that a search needs also show in which order it tries them.
_MORE_BLOCK_MAPS = 12
# Enough for one descent through the close calls, even if each colour is traced before its test.
_CLOSE_CALL_EVENTS = 200
_CROWDED_EVENTS = 30

Shape = tuple[list[Point], list[Edge]]
BRED_FILE = Path(__file__).with_name("bred_shapes.json")


@cache
def pools(goal: Goal) -> tuple[ProbePool, ...]:
    """Four colours leave choices to get wrong, and three lead to dead ends.

    The built graphs come first, since what they catch need not be sought among planar maps.
    """
    # Four colours leave too many solutions on the shapes that were bred for finding one.
    bred_goal = Goal.ONE if goal is Goal.ONE else Goal.ALL
    return (
        *_built_pools(goal),
        replace(_pool(4, goal), for_dead_ends=False, solvable=4, unsolvable=0, bred_goal=bred_goal),
        replace(_pool(3, goal), for_choices=False, solvable=2, unsolvable=5),
    )


def _built_pools(goal: Goal) -> tuple[ProbePool, ...]:
    blocks = partial(_built_map, built.linked_blocks, built.BLOCK_COLORS)
    shuffled, with_hub = (
        partial(_built_map, partial(built.shuffled_blocks, with_hub=hub), built.BLOCK_COLORS)
        for hub in (False, True)
    )
    close_calls = [
        partial(_built_map, partial(built.close_calls, blocks_again=again), built.LIST_COLORS)
        for again in (False, True)
    ]
    return (
        ProbePool(
            "blocks",
            lambda _: cycle((blocks, shuffled, blocks, with_hub)),
            for_choices=False,
            built_for=frozenset({Rule.BACKTRACKING}),
            solvable=_BLOCK_MAPS if goal is Goal.ONE else _BLOCK_MAPS_FOR_ALL,
            unsolvable=0,
        ),
        ProbePool(
            "more blocks",
            lambda _: cycle((with_hub, blocks)),
            for_choices=False,
            for_dead_ends=False,
            built_for=frozenset({Rule.LCV}),
            solvable=_MORE_BLOCK_MAPS if goal is Goal.ONE else 1,
            unsolvable=0,
        ),
        ProbePool(
            "crowded",
            lambda _: repeat(partial(_built_map, built.crowded, built.BLOCK_COLORS)),
            for_choices=False,
            for_dead_ends=False,
            built_for=frozenset({Rule.BACKTRACKING}),
            extra=True,
            max_events=_CROWDED_EVENTS,
            solvable=0,
            unsolvable=2,
        ),
        ProbePool(
            "close calls",
            lambda _: cycle(close_calls),
            for_dead_ends=False,
            built_for=frozenset({Rule.MRV, Rule.LCV}),
            extra=True,
            max_events=_CLOSE_CALL_EVENTS,
            solvable=_CLOSE_CALL_MAPS,
            unsolvable=0,
        ),
    )


def _built_map(build: Callable[[Random], built.Graph], colors: int, random: Random) -> MapInstance:
    size, edges = build(random)
    rows = tuple(tuple(random.sample(row, len(row))) for row in neighbor_rows(size, edges))
    return MapInstance(region_names(size, random), rows, palette(colors))


def _pool(colors: int, goal: Goal) -> ProbePool:
    def candidate(shape: Shape) -> Candidate:
        return partial(to_map, *shape, palette(colors))

    return ProbePool(
        str(colors),
        lambda random: map(candidate, random_shapes(colors, goal, random)),
        most_candidates=_MOST_SHAPES,
        bred={key: list(map(candidate, shapes)) for key, shapes in bred_shapes().items()},
    )


@cache
def bred_shapes() -> dict[str, list[Shape]]:
    """By NEAR_MISS/ORDER/GOAL, where few random shapes catch it: benchmarks/breed_shapes.py."""
    return TypeAdapter(dict[str, list[Shape]]).validate_json(BRED_FILE.read_bytes())


def random_shapes(colors: int, goal: Goal, random: Random) -> Iterator[Shape]:
    """Small ones first, since they make the clearest counterexamples."""
    largest, thinning = LARGEST, _THINNING[colors]
    if colors == 4 and goal is Goal.ALL:
        largest, thinning = LARGEST_FOR_ALL, _THINNING_FOR_ALL
    for number in count():
        size = min(7 + 4 * number, random.randint(largest - 6, largest))
        points, edges = triangulation(size, random)
        for _ in range(min(number + 1, 6)):
            if colors == 3:
                planted = plant(neighbor_rows(size, edges), colors, random)
                yield points, [(a, b) for a, b in edges if planted[a] != planted[b]]
            yield (
                points,
                thinned(size, edges, round(random.uniform(*thinning) * len(edges)), random),
            )


def thinned(size: int, edges: list[Edge], most: int, random: Random) -> list[Edge]:
    """Drops only borders that a third region bridges, so the map stays connected."""
    around = [set(row) for row in neighbor_rows(size, edges)]
    for a, b in random.sample(edges, most):
        if around[a] & around[b]:
            around[a].remove(b)
            around[b].remove(a)
    return [(a, b) for a, b in edges if b in around[a]]
