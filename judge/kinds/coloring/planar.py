"""Random maps that can be drawn without crossings."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, count, islice, product
from random import Random
from string import ascii_uppercase

from judge.kinds.coloring.instance import MapInstance, Point

Edge = tuple[int, int]
_Triangle = tuple[int, ...]


def triangulation(size: int, random: Random) -> tuple[list[Point], list[Edge]]:
    """Evenly scattered points in the unit square, and their Delaunay edges."""
    points = _scatter(size, random)
    corners = [*points, (-20.0, -20.0), (21.0, -20.0), (0.5, 30.0)]
    outer = (size, size + 1, size + 2)
    circles: dict[_Triangle, tuple[Point, float]] = {outer: _circumcircle(outer, corners)}
    for new, point in enumerate(points):
        broken = [
            triangle
            for triangle, (centre, radius) in circles.items()
            if math.dist(centre, point) < radius
        ]
        sides = Counter(side for triangle in broken for side in combinations(triangle, 2))
        for triangle in broken:
            del circles[triangle]
        for side, uses in sides.items():
            if uses == 1:
                triangle = tuple(sorted((*side, new)))
                circles[triangle] = _circumcircle(triangle, corners)
    edges = {side for triangle in circles for side in combinations(triangle, 2) if side[1] < size}
    return points, sorted(edges)


def to_map(
    points: Sequence[Point], edges: Iterable[Edge], colors: Sequence[str], random: Random
) -> MapInstance:
    """Name the points and shuffle them, so that neither names nor order say anything."""
    order = random.sample(range(len(points)), len(points))
    place = {old: new for new, old in enumerate(order)}
    rows = neighbor_rows(len(points), ((place[a], place[b]) for a, b in edges))
    return MapInstance(
        region_names(len(points), random),
        tuple(tuple(random.sample(row, len(row))) for row in rows),
        tuple(colors),
        tuple(points[old] for old in order),
    )


def neighbor_rows(size: int, edges: Iterable[Edge]) -> list[list[int]]:
    rows: list[list[int]] = [[] for _ in range(size)]
    for a, b in edges:
        rows[a].append(b)
        rows[b].append(a)
    return rows


def plant(rows: list[list[int]], colors: int, random: Random) -> dict[int, int]:
    """A colouring with few clashes, none of them along a spanning tree."""
    planted = {0: 0}
    reached = [0]
    for parent in reached:
        for region in rows[parent]:
            if region not in planted:
                around = [planted[other] for other in rows[region] if other in planted]
                choices = [c for c in random.sample(range(colors), colors) if c != planted[parent]]
                planted[region] = min(choices, key=around.count)
                reached.append(region)
    return planted


def region_names(size: int, random: Random) -> tuple[str, ...]:
    """A to Z, then AA and so on, in random order."""
    words = ("".join(word) for n in count(1) for word in product(ascii_uppercase, repeat=n))
    return tuple(random.sample(list(islice(words, size)), size))


def _scatter(size: int, random: Random) -> list[Point]:
    """Each point is the loneliest of a few candidates, which leaves room for labels."""
    points: list[Point] = []
    for _ in range(size):
        candidates = [(round(random.random(), 4), round(random.random(), 4)) for _ in range(6)]
        points.append(
            max(candidates, key=lambda c: min((math.dist(c, p) for p in points), default=0))
        )
    return points


def _circumcircle(triangle: _Triangle, points: Sequence[Point]) -> tuple[Point, float]:
    a, b, c = (complex(*points[corner]) for corner in triangle)
    w = (c - a) / (b - a)
    centre = a + (b - a) * (w - abs(w) ** 2) / (2j * (w.imag or 1e-12))
    return (centre.real, centre.imag), abs(centre - a)
