"""Where the variables of a constraint graph go, and the short names that they have there."""

import math
import unicodedata
from collections.abc import Sequence
from itertools import combinations

Point = tuple[int, int]

_PITCH = 40
"""Pixels of the ring for each variable."""
_LEAST_RADIUS = 80
_MARGIN = 24
_PASSES = 4
_SHORT = 3


def ring_side(count: int) -> int:
    """The width and the height that a ring of this many variables needs."""
    return 2 * (round(max(count * _PITCH / math.tau, _LEAST_RADIUS)) + _MARGIN)


def ring_points(neighbors: Sequence[set[int]]) -> list[Point]:
    """For each variable its place on a ring, in an order that keeps the lines short."""
    count = len(neighbors)
    middle = ring_side(count) / 2
    radius = middle - _MARGIN
    places = {variable: place for place, variable in enumerate(_depth_first(neighbors))}

    def length(*variables: int) -> int:
        gaps = (abs(places[one] - places[other]) for one in variables for other in neighbors[one])
        return sum(min(gap, count - gap) for gap in gaps)

    for a, b in [*combinations(range(count), 2)] * _PASSES:
        before = length(a, b)
        places[a], places[b] = places[b], places[a]
        if length(a, b) >= before:
            places[a], places[b] = places[b], places[a]
    angles = (math.tau * places[variable] / count for variable in range(count))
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
    whole = [name if columns(name) <= _SHORT else "" for name in names]
    for short in (whole, starts, ends):
        if all(short) and len(set(short)) == len(names):
            return short
    return [f"#{number + 1}" for number in range(len(names))]


def columns(text: str) -> int:
    """Its width in a monospaced font, where a Chinese character counts twice."""
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def _start(name: str, most: int) -> str:
    return next(name[:n] for n in range(most, -1, -1) if columns(name[:n]) <= most + (n < most))


def _depth_first(neighbors: Sequence[set[int]]) -> list[int]:
    order: list[int] = []
    waiting = list(reversed(range(len(neighbors))))
    while waiting:
        if (variable := waiting.pop()) not in order:
            order.append(variable)
            waiting += sorted(neighbors[variable], reverse=True)
    return order
