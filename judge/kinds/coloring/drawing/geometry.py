"""Plane geometry on complex numbers."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

Line = list[complex]
Segment = tuple[complex, complex]
Neighbors = Sequence[Sequence[int]]
T = TypeVar("T")


def cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


def sides(ring: Sequence[T]) -> Iterator[tuple[T, T]]:
    """Each item with the next, and the last with the first."""
    return zip(ring, [*ring[1:], *ring[:1]], strict=True)


def area(polygon: Sequence[complex]) -> float:
    """Positive if the corners run anticlockwise."""
    return sum(cross(a, b) for a, b in sides(polygon)) / 2


def mean(points: Sequence[complex]) -> complex:
    return sum(points) / len(points)


def bounds(points: Sequence[complex]) -> Segment:
    """The least and the greatest corner of the box around the points."""
    xs, ys = [p.real for p in points], [p.imag for p in points]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def distance(point: complex, a: complex, b: complex) -> float:
    """From a point to a segment."""
    along = ((point - a) / (b - a)).real if a != b else 0.0
    return abs(point - (a if along <= 0 else b if along >= 1 else a + (b - a) * along))


def crosses(a: complex, b: complex, c: complex, d: complex) -> bool:
    """Whether two segments cut each other. Sharing an end is not crossing."""
    return (
        cross(b - a, c - a) * cross(b - a, d - a) < 0
        and cross(d - c, a - c) * cross(d - c, b - c) < 0
    )


def edges(neighbors: Neighbors) -> list[tuple[int, int]]:
    return [(u, v) for u, row in enumerate(neighbors) for v in row if u < v]


def hops(neighbors: Neighbors, starts: Sequence[int]) -> dict[int, int]:
    """The distance of every vertex that can be reached, nearest first."""
    found = dict.fromkeys(starts, 0)
    queue = list(found)
    for vertex in queue:
        for other in neighbors[vertex]:
            if other not in found:
                found[other] = found[vertex] + 1
                queue.append(other)
    return found


def induced(neighbors: Neighbors, vertices: Sequence[int]) -> tuple[tuple[int, ...], ...]:
    """The graph on these vertices alone, numbered in their order."""
    index = {vertex: i for i, vertex in enumerate(vertices)}
    return tuple(tuple(index[v] for v in neighbors[u] if v in index) for u in vertices)
