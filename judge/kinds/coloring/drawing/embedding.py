"""The order of each region's neighbours around it, and which gap between regions is the sea."""

import cmath
from dataclasses import dataclass

from judge.kinds.coloring.drawing.geometry import Line, Neighbors, area, edges

Dart = tuple[int, int]
"""An edge seen from its first vertex."""
Face = list[Dart]


@dataclass(frozen=True)
class Embedding:
    around: Neighbors
    """Anticlockwise."""
    faces: list[Face]
    sea: Face
    follows_places: bool = False


def embed(neighbors: Neighbors, places: Line | None) -> Embedding | None:
    """Of a connected graph with an edge, as `places` suggest. None only if it is not planar."""

    def area_of(face: Face) -> float:
        return area([places[u] for u, _ in face]) if places else 0.0

    if places and not _overlap(neighbors, places):
        around = [
            sorted(row, key=lambda v: cmath.phase(places[v] - places[u]))
            for u, row in enumerate(neighbors)
        ]
        faces = _faces(around)
        if len(neighbors) - len(edges(neighbors)) + len(faces) == 2:  # Euler's formula.
            return Embedding(around, faces, min(faces, key=area_of), follows_places=True)

    if not (around := _with_a_long_coast(neighbors)):
        return None
    # The longest face is the sea. The places choose between the embedding and its mirror image.
    options = [
        Embedding(rows, faces, face)
        for rows in (around, [row[::-1] for row in around])
        for faces in [_faces(rows)]
        for face in faces
    ]
    return min(
        options,
        key=lambda each: (
            -len(each.sea),
            area_of(each.sea),
            -sum(len(neighbors[u]) for u, _ in each.sea),
        ),
    )


def _with_a_long_coast(neighbors: Neighbors) -> list[list[int]]:
    """Empty if the graph is not planar. A region that could lie by the sea is not walled in."""
    import networkx

    graph: networkx.Graph[int] = networkx.Graph(edges(neighbors))
    regions, sea = range(len(neighbors)), len(neighbors)

    def orders() -> list[list[int]]:
        _, found = networkx.check_planarity(graph)
        if not isinstance(found, networkx.PlanarEmbedding):
            return []
        return [[v for v in found.neighbors_cw_order(u) if v != sea] for u in regions]

    if not (around := orders()):
        return []
    graph.add_edges_from((sea, u) for u, _ in max(_faces(around), key=len))
    for region in [each for each in regions if each not in graph[sea]]:
        graph.add_edge(sea, region)
        if not networkx.is_planar(graph):
            graph.remove_edge(sea, region)
    return orders()


def _overlap(neighbors: Neighbors, places: Line) -> bool:
    """Whether two neighbours of a vertex lie the same way from it, so have no order."""
    return any(
        len({round(cmath.phase(places[v] - places[u]), 6) for v in row}) < len(row)
        for u, row in enumerate(neighbors)
    )


def _faces(around: Neighbors) -> list[Face]:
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
