"""Lays a graph out in pixels, as a map if it is planar, with room for every label."""

import cmath
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, count, pairwise
from typing import NamedTuple

from judge.kinds.coloring.drawing.geometry import (
    Line,
    Neighbors,
    bounds,
    cross,
    distance,
    edges,
    hops,
    induced,
    mean,
    sides,
)
from judge.kinds.coloring.drawing.territories import territories
from judge.kinds.coloring.instance import Point
from judge.kinds.generic.layout import ring_order, spread

LABEL_HEIGHT = 38
TAG_HEIGHT = 18
"""A tag such as "tried" may stand on top of any label."""

_MARGIN = 16
_STRETCH = 1.1
_LEAST_UNIT = 78
"""The side of an average region, which a label should not fill."""
_SOUND = 0.12 + 0.12j
"""Half the least water between islands, in such sides."""
_BENDS = (0.0, 0.12, -0.12, 0.25, -0.25, 0.4, -0.4, 0.6, -0.6)


@dataclass(frozen=True)
class Layout:
    is_map: bool
    """Regions touch along their borders. Otherwise they are boxes, and borders are lines."""
    size: complex
    outlines: Sequence[Line]
    anchors: Sequence[complex]
    """The middle of each label."""
    borders: Mapping[tuple[int, int], Line]


@lru_cache(maxsize=128)
def layout(
    neighbors: tuple[tuple[int, ...], ...],
    points: tuple[Point, ...] | None,
    widths: tuple[float, ...],
) -> Layout:
    """`widths` are the labels'. Cached, since a whole class is shown the same few probes."""
    known = [complex(*point) for point in points] if points else None
    if drawn := _as_map(neighbors, known, widths):
        return drawn
    return _as_graph(neighbors, widths)


def _islands(neighbors: Neighbors) -> list[list[int]]:
    """The connected parts, largest first."""
    parts = {tuple(sorted(hops(neighbors, [vertex]))) for vertex in range(len(neighbors))}
    return [list(part) for part in sorted(parts, key=lambda part: (-len(part), part))]


def _as_map(neighbors: Neighbors, known: Line | None, widths: Sequence[float]) -> Layout | None:
    islands, lands = _islands(neighbors), []
    for island in islands:
        places = [known[v] for v in island] if known else None
        if not (land := _land(induced(neighbors, island), places, [widths[v] for v in island])):
            return None
        lands.append(land)
    shifts = _moor(islands, lands, known) if known else _shelve(lands)
    outlines: list[Line] = [[] for _ in neighbors]
    anchors, borders = [0j] * len(neighbors), {}
    for island, land, shift in zip(islands, lands, shifts, strict=True):
        for vertex, line, anchor in zip(island, land.outlines, land.anchors, strict=True):
            outlines[vertex], anchors[vertex] = [point + shift for point in line], anchor + shift
        for (u, v), line in land.borders.items():
            borders[island[u], island[v]] = [point + shift for point in line]
    unit = max(_LEAST_UNIT, _spacing(anchors, widths, 2), *(land.unit for land in lands))
    return _framed(True, outlines, anchors, borders, unit)


class _Land(NamedTuple):
    unit: float
    """The least scale at which every label fits its region."""
    outlines: list[Line]
    anchors: Sequence[complex]
    borders: dict[tuple[int, int], Line]


def _land(neighbors: Neighbors, known: Line | None, widths: Sequence[float]) -> _Land | None:
    if not (made := territories(neighbors, known)):
        return None
    outlines = [_stretched(line) for line in made.outlines]
    anchors, units = zip(*map(_roomiest, outlines, widths), strict=True)
    borders = {pair: _stretched(line) for pair, line in made.borders.items()}
    return _Land(max(units), outlines, anchors, borders)


def _stretched(line: Line) -> Line:
    """Labels are wider than they are tall."""
    return [complex(point.real * _STRETCH, point.imag) for point in line]


def _moor(islands: list[list[int]], lands: Sequence[_Land], known: Line) -> Iterator[complex]:
    """How far to move each island so that it lies off the nearest land, on its own side of it."""
    anchors: dict[int, complex] = {}
    taken: list[tuple[complex, complex]] = []
    for island, land in zip(islands, lands, strict=True):
        boxes = [(low - _SOUND, high + _SOUND) for low, high in map(bounds, land.outlines)]
        shift = 0j
        if anchors:
            pairs = ((own, other) for own in island for other in anchors)
            own, other = min(pairs, key=lambda pair: abs(known[pair[0]] - known[pair[1]]))
            start = anchors[other] - land.anchors[island.index(own)]
            way = cmath.rect(0.1, cmath.phase(known[own] - known[other]))
            shift = next(
                moved
                for moved in (start + way * steps for steps in count())
                if not any(
                    _before(low + moved, far) and _before(near, high + moved)
                    for low, high in boxes
                    for near, far in taken
                )
            )
        anchors |= {v: anchor + shift for v, anchor in zip(island, land.anchors, strict=True)}
        taken += [(low + shift, high + shift) for low, high in boxes]
        yield shift


def _before(a: complex, b: complex) -> bool:
    return a.real < b.real and a.imag < b.imag


def _shelve(lands: Sequence[_Land]) -> Iterator[complex]:
    """How far to move each island so that they stand in rows, with sea between them."""
    boxes = [bounds([point for line in land.outlines for point in line]) for land in lands]
    sizes = [high - low + 2 * _SOUND for low, high in boxes]
    width = 1.7 * math.sqrt(sum(size.real * size.imag for size in sizes))
    x = y = row_height = 0.0
    for (low, _), size in zip(boxes, sizes, strict=True):
        if x and x + size.real > width:
            x, y, row_height = 0.0, y + row_height, 0.0
        row_height = max(row_height, size.imag)
        yield complex(x, y + row_height - size.imag) - low
        x += size.real


def _roomiest(outline: Line, width: float) -> tuple[complex, float]:
    """Where a label has most room in a region, and the scale at which it just fits there."""
    # Squeezed so that the label, with its corners rounded off, becomes a circle of radius 1.
    half_width, half_height = 0.6 * width, 0.66 * LABEL_HEIGHT
    ring = list(sides([complex(p.real / half_width, p.imag / half_height) for p in outline]))

    def room(point: complex) -> float:
        return min(distance(point, a, b) for a, b in ring)

    # Half-way along a cut through the middle is inside, even where the middle itself is not.
    y = mean([a for a, _ in ring]).imag
    cuts = sorted(
        a.real + (b - a).real * (y - a.imag) / (b - a).imag
        for a, b in ring
        if (a.imag > y) != (b.imag > y)
    )
    left, right = max(zip(cuts[::2], cuts[1::2], strict=True), key=lambda cut: cut[1] - cut[0])
    best = complex((left + right) / 2, y)
    most = room(best)
    # No step is as long as the room, so none leaves the region.
    for step in (0.3, 0.3j, 0.15, 0.15j):
        for way in (step, -step):
            if (more := room(best + way * most)) > most:
                best, most = best + way * most, more
                break
    return complex(best.real * half_width, best.imag * half_height), 1 / (most or 1e-9)


def _spacing(points: Sequence[complex], widths: Sequence[float], gap: float) -> float:
    """The least scale at which no two labels, with their tags, come closer than `gap`."""
    return max(
        (
            min(
                ((width + other_width) / 2 + gap) / (abs((p - q).real) or 1e-9),
                (LABEL_HEIGHT + TAG_HEIGHT + gap) / (abs((p - q).imag) or 1e-9),
            )
            for (p, width), (q, other_width) in combinations(zip(points, widths, strict=True), 2)
        ),
        default=1.0,
    )


def _as_graph(neighbors: Neighbors, widths: Sequence[float]) -> Layout:
    """Boxes and lines: spread out if no line then runs under a box, and otherwise in a circle."""
    places = spread(neighbors)
    order = ring_order(places)
    circle = [cmath.rect(1, math.tau * order.index(v) / len(order)) for v in range(len(order))]
    halves = [complex(width / 2 + 6, LABEL_HEIGHT / 2 + 4) for width in widths]
    round_unit = _spacing(circle, widths, 18)

    unit = _spacing(places, widths, 26)
    anchors = [point * unit for point in places]
    low, high = bounds(anchors)
    compact = max((high - low).real, (high - low).imag) <= max(2.4 * round_unit, 420)
    routes = _routes(neighbors, anchors, halves) if compact else None
    if routes is None:
        anchors = [point * round_unit for point in circle]
        routes = {(u, v): _chord(anchors[u], anchors[v]) for u, v in edges(neighbors)}
    boxes = [_box(anchor, half) for anchor, half in zip(anchors, halves, strict=True)]
    return _framed(False, boxes, anchors, routes, 1.0)


def _routes(
    neighbors: Neighbors, anchors: Line, halves: Line
) -> dict[tuple[int, int], Line] | None:
    """Each edge, bent just enough to miss the other boxes; None if one cannot."""
    routes = {}
    for u, v in edges(neighbors):
        a, b = anchors[u], anchors[v]
        others = [(anchors[w], halves[w] + 5 + 5j) for w in range(len(anchors)) if w not in (u, v)]
        curves = (
            _curve(a, a + (b - a) * complex(0.5, bend), b) if bend else [a, b] for bend in _BENDS
        )
        clear = (c for c in curves if not any(_hits(c, *box) for box in others))
        if not (route := next(clear, None)):
            return None
        routes[u, v] = route
    return routes


def _hits(line: Line, centre: complex, half: complex) -> bool:
    """Whether a line enters a box: no side of the box, and no piece of the line, parts them."""
    for a, b in pairwise(line):
        middle, reach = (a + b) / 2 - centre, (b - a) / 2
        x, y = abs(reach.real), abs(reach.imag)
        if (
            abs(middle.real) < half.real + x
            and abs(middle.imag) < half.imag + y
            and abs(cross(middle, reach)) < half.real * y + half.imag * x
        ):
            return True
    return False


def _chord(a: complex, b: complex) -> Line:
    """Between two places on a circle about 0, leaving both towards the middle."""
    return _curve(a, (a + b) / 2 * 0.35, b)


def _curve(start: complex, control: complex, end: complex) -> Line:
    steps = [i / 12 for i in range(13)]
    return [(1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end for t in steps]


def _box(centre: complex, half: complex) -> Line:
    """A rectangle with rounded corners."""
    x, y = half.real - 8, half.imag - 8
    corners = (complex(x, y), complex(-x, y), complex(-x, -y), complex(x, -y))
    return [
        centre + corner + cmath.rect(8, math.tau * (3 * quarter + step) / 12)
        for quarter, corner in enumerate(corners)
        for step in range(4)
    ]


def _framed(
    is_map: bool,
    outlines: Sequence[Line],
    anchors: Sequence[complex],
    borders: Mapping[tuple[int, int], Line],
    unit: float,
) -> Layout:
    tags = [anchor - (LABEL_HEIGHT + TAG_HEIGHT) / 2 / unit * 1j for anchor in anchors]
    low, high = bounds([p for line in (*outlines, *borders.values(), tags) for p in line])
    margin = complex(_MARGIN, _MARGIN)

    def moved(line: Sequence[complex]) -> Line:
        return [(point - low) * unit + margin for point in line]

    return Layout(
        is_map,
        (high - low) * unit + 2 * margin,
        [moved(line) for line in outlines],
        moved(anchors),
        {pair: moved(line) for pair, line in borders.items()},
    )
