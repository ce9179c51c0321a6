"""Turns a graph that is drawn without crossings into regions that touch exactly along its edges.

Each vertex becomes a cell and each edge a border. Three regions meet inside each triangle; any
larger face is a lake, and the outer face is the sea. The cells are then relaxed like a foam, and
the outcome is checked, so a map is either true or not drawn.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random

from judge.kinds.coloring.drawing.geometry import (
    Line,
    Neighbors,
    area,
    crosses,
    distance,
    edges,
    mean,
    near_pairs,
    sides,
)

Dart = tuple[int, int]
"""An edge seen from its first vertex."""

_ROUNDS = 45
# In these units a region has an area of about 1.
_CLEARANCE = 0.06
_SHORTEST_LINK = 0.08
_WIGGLE_STEP = 0.2


@dataclass(frozen=True)
class Territories:
    outlines: list[Line]
    borders: dict[Dart, Line]
    """By the two regions, the lower first."""


@dataclass
class _Mesh:
    points: list[complex] = field(default_factory=list)
    arcs: list[list[int]] = field(default_factory=list)
    """The border of each edge, then the stretches of coast, as chains of points."""
    cells: list[list[int]] = field(default_factory=list)
    """The regions, then the lakes, as anticlockwise rings of points."""
    areas: list[float] = field(default_factory=list)
    shores: list[list[int]] = field(default_factory=list)
    """The rings around the lakes and the sea."""

    def add(self, point: complex) -> int:
        self.points.append(point)
        return len(self.points) - 1


def territories(neighbors: Neighbors, points: Sequence[complex]) -> Territories | None:
    """The map of a connected graph, or None if none could be made that is true and clear."""
    if len(neighbors) == 1:
        random = Random(0)
        coast = [cmath.rect(random.uniform(0.48, 0.58), math.tau * i / 14) for i in range(14)]
        return Territories([coast], {})
    if len(set(points)) < len(points):
        return None
    around = [
        sorted(row, key=lambda v: cmath.phase(points[v] - points[u]))
        for u, row in enumerate(neighbors)
    ]
    faces = _faces(around)
    # Euler's formula fails where an edge runs straight through a vertex.
    if len(neighbors) - len(edges(neighbors)) + len(faces) != 2:
        return None
    mesh = _mesh(around, faces, points)
    _relax(mesh)
    pieces = _roughen(mesh)

    def follow(chain: Sequence[int]) -> Line:
        return [point for step in pairwise(chain) for point in pieces[step][:-1]]

    cells = [follow([*ring, ring[0]]) for ring in mesh.cells]
    arcs = [[*follow(arc), mesh.points[arc[-1]]] for arc in mesh.arcs]
    if min(map(area, cells)) <= 0 or not _apart(arcs):
        return None
    return Territories(cells[: len(neighbors)], dict(zip(edges(around), arcs, strict=False)))


def _faces(around: list[list[int]]) -> list[list[Dart]]:
    """Each face as the darts that have it on their left."""
    unseen = dict.fromkeys((u, v) for u, row in enumerate(around) for v in row)
    faces = []
    while unseen:
        dart, face = next(iter(unseen)), []
        while dart in unseen:
            del unseen[dart]
            face.append(dart)
            u, v = dart
            dart = v, around[v][around[v].index(u) - 1]
        faces.append(face)
    return faces


def _mesh(around: Neighbors, faces: list[list[Dart]], points: Sequence[complex]) -> _Mesh:
    unit = sum(abs(points[u] - points[v]) for u, v in edges(around)) / len(edges(around))
    at = [1.5 * point / unit for point in points]  # Too large, as shrinking makes no folds.
    sea = min(faces, key=lambda face: area([at[u] for u, _ in face]))

    mesh = _Mesh()
    ends: dict[Dart, int] = {}  # Where a border ends on the left of its dart.
    for face in faces:
        if len(face) == 3 and face is not sea:
            ends |= dict.fromkeys(face, mesh.add(mean([at[u] for u, _ in face])))
        else:
            for u, v in face:
                ends[u, v] = mesh.add(at[u] + (at[v] - at[u]) * (0.5 + 0.2j))
    borders: dict[Dart, list[int]] = {}
    for u, v in edges(around):
        arc = [ends[v, u], mesh.add((at[u] + at[v]) / 2), ends[u, v]]
        mesh.arcs.append(arc)
        borders[u, v], borders[v, u] = arc, arc[::-1]

    coasts: dict[Dart, list[int]] = {}  # The coast that starts where a dart's border ends.
    for u, row in enumerate(around):
        ring = []
        for v, following in sides(row):
            ring += borders[u, v][:-1]
            if ends[u, v] != ends[following, u]:
                start = cmath.phase(at[v] - at[u])
                angle = (cmath.phase(at[following] - at[u]) - start) % math.tau or math.tau
                steps = 2 + int(angle / 1.7)
                shore = [cmath.rect(0.4, start + angle * i / steps) for i in range(1, steps)]
                coast = [ends[u, v], *(mesh.add(at[u] + p) for p in shore), ends[following, u]]
                mesh.arcs.append(coast)
                coasts[u, v] = coast
                ring += coast[:-1]
        mesh.cells.append(ring)
        mesh.areas.append(0.55 + 0.11 * len(row))
    for face in faces:
        if face[0] in coasts:
            mesh.shores.append([point for dart in face for point in coasts[dart][:0:-1]])
            if face is not sea:
                mesh.cells.append(mesh.shores[-1])
                mesh.areas.append(0.02 * len(face) ** 2)
    return mesh


def _relax(mesh: _Mesh) -> None:
    """Borders pull tight and shores straighten, while each cell is pumped up to its area."""
    points = mesh.points
    links = [link for arc in mesh.arcs for link in pairwise(arc)]
    rings = [_corners(ring) for ring in mesh.cells]
    shore = [corner for ring in mesh.shores for corner in _corners(ring)]
    for turn in range(_ROUNDS):
        pull = 0.4 - 0.18 * turn / _ROUNDS
        for a, b in links:
            link = points[b] - points[a]
            tug = link * pull * (1 - _SHORTEST_LINK / (abs(link) or 1.0))
            points[a] += tug
            points[b] -= tug
        for before, corner, after in shore:
            bend = ((points[before] + points[after]) / 2 - points[corner]) * 0.2
            points[corner] += 2 * bend
            points[before] -= bend
            points[after] -= bend
        for ring, wanted in zip(rings, mesh.areas, strict=True):
            normals, present, norm = [], 0.0, 1e-9
            for before, corner, after in ring:
                normal = (points[after] - points[before]) * -0.5j
                normals.append((corner, normal))
                present += (points[corner] * normal.conjugate()).real / 2
                norm += abs(normal) ** 2
            push = min((wanted - present) / norm, 0.6)
            for corner, normal in normals:
                points[corner] += push * normal


def _corners(ring: list[int]) -> list[tuple[int, int, int]]:
    """Each point of a ring between the one before and the one after."""
    return [(ring[i - 2], ring[i - 1], ring[i]) for i in range(len(ring))]


def _roughen(mesh: _Mesh) -> dict[tuple[int, int], Line]:
    """Each link as a slightly crooked line, the same from both sides, as real borders are."""
    random = Random(0)
    pieces = {}
    for arc in mesh.arcs:
        for a, b in pairwise(arc):
            start, end = mesh.points[a], mesh.points[b]
            steps = 1 + int(abs(end - start) / _WIGGLE_STEP)
            inner = [
                start + (end - start) * complex(i, random.uniform(-0.13, 0.13)) / steps
                for i in range(1, steps)
            ]
            pieces[a, b] = [start, *inner, end]
            pieces[b, a] = pieces[a, b][::-1]
    return pieces


def _apart(arcs: list[Line]) -> bool:
    """Nothing crosses, and arcs that do not meet keep a distance that the eye can see.

    With every cell the right way round, that proves that the cells do not overlap.
    """
    segments = [segment for arc in arcs for segment in pairwise(arc)]
    tips = [{arc[0], arc[-1]} for arc in arcs for _ in arc[1:]]
    for i, j in near_pairs(segments, _CLEARANCE):
        (a, b), (c, d) = segments[i], segments[j]
        if crosses(a, b, c, d):
            return False
        if tips[i].isdisjoint(tips[j]):
            gaps = distance(a, c, d), distance(b, c, d), distance(c, a, b), distance(d, a, b)
            if min(gaps) < _CLEARANCE:
                return False
    return True
