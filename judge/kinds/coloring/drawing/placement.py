"""Places the vertices of a graph in the plane."""

import cmath
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random

from judge.kinds.coloring.drawing.geometry import (
    Line,
    Neighbors,
    crosses,
    crossings,
    edges,
    hops,
    mean,
)

_STARTS = 4
_ROUNDS = 25
_MOVES = 12


def spread(neighbors: Neighbors, start: Sequence[complex] | None = None, seed: int = 0) -> Line:
    """Points whose distances are close to those in the graph, by stress majorization."""
    size, random = len(neighbors), Random(seed)
    reach = [hops(neighbors, [vertex]) for vertex in range(size)]
    apart = max(max(row.values()) for row in reach) + 1
    wanted = [
        [(v, row.get(v, apart), row.get(v, apart) ** -2) for v in range(size) if v != u]
        for u, row in enumerate(reach)
    ]
    totals = [sum(weight for *_, weight in row) or 1.0 for row in wanted]
    points = list(start or (complex(random.random(), random.random()) for _ in wanted))
    for turn in range(_ROUNDS):
        # Overshooting at first shakes a random start out of its folds.
        stride = 1.0 if start else 1.9 - 0.9 * turn / _ROUNDS
        for u, row in enumerate(wanted):
            here, pull = points[u], 0j
            for v, length, weight in row:
                away = here - points[v]
                pull += weight * away * (length / (abs(away) or 1.0) - 1)
            points[u] = here + stride * pull / totals[u]
    return _level(points)


def plane_drawings(neighbors: Neighbors, known: Line | None) -> Iterator[Line]:
    """Places at which no edges cross, the likeliest to make a good map first. It may miss some."""
    size = len(neighbors)
    if len(edges(neighbors)) > max(3 * size - 6, 1):  # By Euler's formula there are none.
        return
    if known:
        for points in (spread(neighbors, [p * size**0.5 for p in known]), known):
            if not crossings(neighbors, points):
                yield points
    for seed in range(_STARTS):
        if untangled := _untangle(neighbors, spread(neighbors, seed=seed), Random(seed)):
            yield untangled


def _untangle(neighbors: Neighbors, points: Line, random: Random) -> Line | None:
    """Moves one vertex at a time to wherever its edges cross no more than they did."""
    pairs = edges(neighbors)

    def cuts(u: int, at: complex) -> int:
        others = [(points[a], points[b]) for a, b in pairs if a != u != b]
        return sum(crosses(at, points[v], *other) for v in neighbors[u] for other in others)

    for _ in range(_MOVES):
        tangled = crossings(neighbors, points)
        if not tangled or len(tangled) > 4:
            return None if tangled else points
        u = random.choice(random.choice(tangled))
        beside = (points[random.choice(neighbors[u])] for _ in range(10))
        offers = [
            p + cmath.rect(random.uniform(0.3, 1), random.random() * cmath.tau) for p in beside
        ]
        points[u] = min([*offers, points[u]], key=partial(cuts, u))
    return None


def _level(points: Line) -> Line:
    """Turned so that the long way is horizontal, and the first vertices are at the top left."""
    centre = mean(points)
    turn = cmath.rect(1, -cmath.phase(sum((p - centre) ** 2 for p in points)) / 2)
    turned = [(p - centre) * turn for p in points]
    across = -1 if turned[0].real > 0 else 1
    down = -1 if mean(turned[:2]).imag > 0 else 1
    return [complex(across * p.real, down * p.imag) for p in turned]
