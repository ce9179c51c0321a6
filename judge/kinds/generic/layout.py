"""Where the variables of a constraint graph go, and the short names that they have there."""

import cmath
import math
from collections.abc import Collection, Sequence
from typing import Any

from rich.cells import cell_len, set_cell_size

Point = tuple[int, int]

_PITCH = 40
"""Pixels of the ring for each variable."""
_LEAST_RADIUS = 80
_MARGIN = 24
_SHORT = 3


def ring_side(count: int) -> int:
    """The width and the height that a ring of this many variables needs."""
    return 2 * (round(max(count * _PITCH / math.tau, _LEAST_RADIUS)) + _MARGIN)


def spread(neighbors: Sequence[Collection[int]]) -> list[complex]:
    """Places around 0 at which neighbours are close together."""
    import networkx

    graph: networkx.Graph[int] = networkx.from_dict_of_lists(
        dict(enumerate(map(sorted, neighbors)))
    )
    # From this start a path or a cycle has no twist to get out of.
    order: Any = list(networkx.dfs_preorder_nodes(graph))
    start = networkx.circular_layout(order)
    places = networkx.spring_layout(graph, pos=start, seed=0)
    return [complex(*places[vertex]) for vertex in range(len(neighbors))]


def ring_order(places: Sequence[complex]) -> list[int]:
    """The vertices as they lie around 0, from the first."""
    order = sorted(range(len(places)), key=lambda vertex: cmath.phase(places[vertex]))
    return order[order.index(0) :] + order[: order.index(0)]


def ring_points(neighbors: Sequence[set[int]]) -> list[Point]:
    """For each variable its place on a ring, in an order that keeps the lines short."""
    count = len(neighbors)
    middle = ring_side(count) / 2
    radius = middle - _MARGIN
    order = ring_order(spread(neighbors))
    angles = (math.tau * order.index(variable) / count for variable in range(count))
    return [
        (round(middle + radius * math.sin(angle)), round(middle - radius * math.cos(angle)))
        for angle in angles
    ]


def junction(points: Sequence[Point], side: int) -> Point:
    """Where the lines of a wide constraint meet: among its variables, clear of the ring."""
    x, y = (0.8 * sum(each) / len(points) + 0.1 * side for each in zip(*points, strict=True))
    return round(x), round(y)


def short_names(names: Sequence[str]) -> list[str]:
    """Each fits a vertex, and no two are the same. Numbers serve if abbreviations do not."""
    plain = ["".join(c for c in name if c.isalnum() or c == ",") for name in names]
    starts = [_start(name, _SHORT) for name in plain]
    ends = [name if name == _start(name, _SHORT) else _start(name, 2) + name[-1] for name in plain]
    whole = [name if cell_len(name) <= _SHORT else "" for name in names]
    for short in (whole, starts, ends):
        if all(short) and len(set(short)) == len(names):
            return short
    return [f"#{number + 1}" for number in range(len(names))]


def fitted(text: str, most: int) -> str:
    """Cut to a width in which a Chinese character counts twice."""
    return text if cell_len(text) <= most else set_cell_size(text, most - 1).rstrip() + "…"


def _start(name: str, most: int) -> str:
    return next(name[:n] for n in range(most, -1, -1) if cell_len(name[:n]) <= most + (n < most))
