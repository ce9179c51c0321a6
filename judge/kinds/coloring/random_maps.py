"""Maps drawn from the seed, so that no solver can know them in advance."""

from dataclasses import dataclass
from random import Random

from judge.core.messages import Message
from judge.kinds.coloring.instance import MapInstance
from judge.kinds.coloring.planar import Edge, neighbor_rows, plant, to_map, triangulation


@dataclass(frozen=True)
class RandomMap:
    """A connected planar map. An unsolvable one has at most three colours."""

    regions: int
    colors: tuple[str, ...]
    solvable: bool

    def describe(self) -> Message:
        return Message("coloring.random_size", regions=self.regions, colors=len(self.colors))

    def draw(self, seed: str) -> MapInstance:
        random = Random(seed)
        while True:
            points, edges = triangulation(self.regions, random)
            rows = neighbor_rows(self.regions, edges)
            planted = plant(rows, len(self.colors), random)
            kept = {(a, b) for a, b in edges if planted[a] != planted[b]}
            if not self.solvable:
                wheels = _odd_wheels(rows, edges)
                if not wheels:
                    continue
                kept.update(random.choice(wheels))
            return to_map(points, sorted(kept), self.colors, random)


def _odd_wheels(rows: list[list[int]], edges: list[Edge]) -> list[list[Edge]]:
    """A region ringed by an odd number of others cannot be coloured with three colours."""
    wheels = []
    for hub, ring in enumerate(rows):
        rim = [(a, b) for a, b in edges if a in ring and b in ring]
        closed = all(sum(region in edge for edge in rim) == 2 for region in ring)
        if closed and len(ring) % 2:
            wheels.append(rim + [edge for edge in edges if hub in edge])
    return wheels
