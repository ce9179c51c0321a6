"""One input to a solver: a map with its colours, or a board.

Inside the judge, variables and values are indexes into `variables` and `values`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from judge.core.terms import Kind
from reference import CSP, coloring, queens

Point = tuple[float, float]
Solution = tuple[int, ...]
"""The value of each variable."""
Assignment = tuple[int | None, ...]
"""The value of each variable that has one."""

PALETTE = (
    "red", "green", "blue", "yellow", "purple", "orange", "cyan", "pink",
    "brown", "grey", "olive", "navy", "teal", "maroon", "lime", "gold",
)  # fmt: skip


def palette(count: int) -> tuple[str, ...]:
    """Names for that many colours."""
    return (*PALETTE[:count], *(f"colour{i + 1}" for i in range(len(PALETTE), count)))


@dataclass(frozen=True)
class MapInstance:
    regions: tuple[str, ...]
    neighbors: tuple[tuple[int, ...], ...]
    colors: tuple[str, ...]
    points: tuple[Point, ...] | None = None
    """Places in the unit square at which no two borders cross, where they are known."""
    kind: Literal[Kind.COLORING] = Kind.COLORING

    @classmethod
    def named(cls, neighbors: Mapping[str, Iterable[str]], colors: Sequence[str]) -> Self:
        index = {region: i for i, region in enumerate(neighbors)}
        rows = tuple(tuple(index[other] for other in row) for row in neighbors.values())
        return cls(tuple(neighbors), rows, tuple(colors))

    @property
    def variables(self) -> tuple[str, ...]:
        return self.regions

    @property
    def values(self) -> tuple[str, ...]:
        return self.colors

    def adjacency(self) -> dict[str, list[str]]:
        return {
            region: [self.regions[other] for other in row]
            for region, row in zip(self.regions, self.neighbors, strict=True)
        }

    def arguments(self) -> list[Any]:
        """What the student's function is called with."""
        return [self.adjacency(), list(self.colors)]

    def csp(self) -> CSP[int, int]:
        return coloring(dict(enumerate(self.neighbors)), range(len(self.colors)))

    def describe(self) -> str:
        return f"{len(self.regions)} regions, {len(self.colors)} colours"


@dataclass(frozen=True)
class BoardInstance:
    n: int
    kind: Literal[Kind.QUEENS] = Kind.QUEENS

    @property
    def variables(self) -> range:
        return range(self.n)

    @property
    def values(self) -> range:
        return range(self.n)

    def arguments(self) -> list[Any]:
        """What the student's function is called with."""
        return [self.n]

    def csp(self) -> CSP[int, int]:
        return queens(self.n)

    def describe(self) -> str:
        return f"n = {self.n}"


Instance = MapInstance | BoardInstance
