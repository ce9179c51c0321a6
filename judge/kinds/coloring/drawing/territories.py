"""Turns a planar graph into regions that touch exactly along its edges.

Each vertex becomes a cell and each edge a border. Three regions meet inside each triangle; any
larger face is a lake, and the outer face is the sea.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from random import Random

from judge.kinds.coloring.drawing.embedding import Dart, Embedding, embed
from judge.kinds.coloring.drawing.geometry import Line, Neighbors, edges, mean, sides
from judge.kinds.coloring.drawing.relaxation import Cell, relax

# In these units a region has an area of about 1.
_WIGGLE_STEP = 0.16
_LAKE_FIRMNESS = 0.3
_PULL, _WEAK_PULL = 2.0, 0.05
"""Towards the given places. Those that contradict the borders only turn the map."""


@dataclass(frozen=True)
class Territories:
    outlines: list[Line]
    borders: dict[Dart, Line]
    """By the two regions, the lower first."""


@dataclass(frozen=True)
class _Mesh:
    """Its points are numbers. The first are the middles of the regions."""

    cells: list[Cell]
    """The regions, then the lakes."""
    borders: dict[Dart, list[int]]
    coast: list[int]


def territories(neighbors: Neighbors, places: Line | None) -> Territories | None:
    """The map of a connected graph, or None if the graph is not planar."""
    if len(neighbors) == 1:
        random = Random(0)
        coast = [cmath.rect(random.uniform(0.42, 0.5), math.tau * i / 14) for i in range(14)]
        return Territories([coast], {})
    if not (embedding := embed(neighbors, places)):
        return None
    mesh = _mesh(embedding)
    pull = _PULL if embedding.follows_places else _WEAK_PULL
    points = relax(mesh.cells, mesh.coast, _scaled(neighbors, places) if places else [], pull)
    pieces = _roughen(mesh, points if places else _level(points))

    def follow(chain: Sequence[int]) -> Line:
        steps = [pieces[step] for step in pairwise(chain)]
        return [*(point for step in steps for point in step[:-1]), steps[-1][-1]]

    return Territories(
        [follow([*cell.ring, cell.ring[0]])[:-1] for cell in mesh.cells[: len(neighbors)]],
        {pair: follow(mesh.borders[pair]) for pair in edges(neighbors)},
    )


def _mesh(embedding: Embedding) -> _Mesh:
    around, sea = embedding.around, embedding.sea
    numbers = count(len(around))
    waters = [face for face in embedding.faces if len(face) > 3 or face is sea]
    ends = {dart: next(numbers) for face in waters for dart in face}
    """Where a border ends on the left of its dart."""
    in_ponds = {dart for face in waters if len(face) < 6 and face is not sea for dart in face}
    for face in embedding.faces:
        if face[0] not in ends:
            ends |= dict.fromkeys(face, next(numbers))
    borders: dict[Dart, list[int]] = {}
    for u, v in edges(around):
        borders[u, v] = [ends[v, u], next(numbers), ends[u, v]]
        borders[v, u] = borders[u, v][::-1]

    cells = []
    shores: dict[Dart, list[int]] = {}  # The shore that starts where a dart's border ends.
    for u, row in enumerate(around):
        wet = {v: after for v, after in sides(row) if ends[u, v] != ends[after, u]}
        for v, after in wet.items():
            # A ring has about twelve points, of which each border takes two.
            bends = 1 if (u, v) in in_ponds else max(2, min(7, (11 - 2 * len(row)) // len(wet)))
            shores[u, v] = [ends[u, v], *(next(numbers) for _ in range(bends)), ends[after, u]]
        ring = [p for v in row for p in (*borders[u, v][:-1], *shores.get((u, v), [])[:-1])]
        cells.append(Cell(u, ring, 0.7 + 0.07 * len(row)))
    coast = []
    for face in waters:
        ring = [point for dart in face for point in shores[dart][:0:-1]]
        if face is sea:
            coast = ring[::-1]
        else:
            cells.append(Cell(next(numbers), ring, 0.014 * len(face) ** 2, _LAKE_FIRMNESS))
    return _Mesh(cells, borders, coast)


def _scaled(neighbors: Neighbors, places: Line) -> Line:
    """So that neighbours are as far apart as the middles of regions that touch."""
    lengths = [abs(places[u] - places[v]) for u, v in edges(neighbors)]
    middle, unit = mean(places), sum(lengths) / len(lengths) or 1.0
    return [1.1 * (place - middle) / unit for place in places]


def _level(points: Line) -> Line:
    """Turned so that the long way is horizontal, and the first region is on the left."""
    centre = mean(points)
    turn = cmath.rect(1, -cmath.phase(sum((p - centre) ** 2 for p in points)) / 2)
    turn *= -1 if ((points[0] - centre) * turn).real > 0 else 1
    return [(p - centre) * turn for p in points]


def _roughen(mesh: _Mesh, points: Line) -> dict[tuple[int, int], Line]:
    """Each link as a slightly crooked line, the same from both sides, as real borders are.

    A bend leans towards the middle of a cell that the link bounds, so it crosses nothing.
    """
    random = Random(0)
    middles = {link: points[cell.middle] for cell in mesh.cells for link in sides(cell.ring)}
    pieces: dict[tuple[int, int], Line] = {}
    for (a, b), left in middles.items():
        if (a, b) not in pieces:
            start, end = points[a], points[b]
            steps = 1 + int(abs(end - start) / _WIGGLE_STEP)
            towards = random.choice((left, middles.get((b, a), left)))
            straight = (start + (end - start) * i / steps for i in range(1, steps))
            bends = [p + (towards - p) * random.uniform(0, 0.06) for p in straight]
            pieces[a, b] = [start, *bends, end]
            pieces[b, a] = pieces[a, b][::-1]
    return pieces
