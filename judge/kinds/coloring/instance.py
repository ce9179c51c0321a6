"""A map with its colours."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from judge.core.answers import MalformedAnswer, is_blank, is_opaque, is_pairs, quote
from judge.core.instance import Instance, Words
from judge.core.messages import Message
from judge.core.model import (
    Assignment,
    Constraint,
    InterchangeableValues,
    Model,
    NotEqual,
    Solution,
)

Point = tuple[float, float]

PALETTE = (
    "red", "green", "blue", "yellow", "purple", "orange", "cyan", "pink",
    "brown", "grey", "olive", "navy", "teal", "maroon", "lime", "gold",
)  # fmt: skip


def palette(count: int) -> tuple[str, ...]:
    """Names for that many colours."""
    return (*PALETTE[:count], *(f"colour{i + 1}" for i in range(len(PALETTE), count)))


class Map(dict[str, list[str]]):
    """Each region with its neighbours, as a file gives them."""

    points: tuple[Point, ...] | None = None


@dataclass(frozen=True)
class MapInstance(Instance):
    words: ClassVar[Words] = Words("coloring")
    offers_rare_chances: ClassVar[bool] = True

    regions: tuple[str, ...]
    neighbors: tuple[tuple[int, ...], ...]
    colors: tuple[str, ...]
    points: tuple[Point, ...] | None = None
    """Where the regions lie in the unit square, if that is known. Only pictures use it."""
    kind: str = "coloring"

    @classmethod
    def named(cls, neighbors: Mapping[str, Iterable[str]], colors: Sequence[str]) -> Self:
        index = {region: i for i, region in enumerate(neighbors)}
        rows = tuple(tuple(index[other] for other in row) for row in neighbors.values())
        points = neighbors.points if isinstance(neighbors, Map) else None
        return cls(tuple(neighbors), rows, tuple(colors), points)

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
        return [self.adjacency(), list(self.colors)]

    def model(self) -> Model:
        borders = [NotEqual((a, b)) for a, row in enumerate(self.neighbors) for b in row if a < b]
        domains = [range(len(self.colors))] * len(self.regions)
        return Model(domains, borders, symmetry=InterchangeableValues())

    def describe(self) -> Message:
        return Message("coloring.size", regions=len(self.regions), colors=len(self.colors))

    def read_answer(self, answer: Any) -> Assignment:
        shape = Message("coloring.shape")
        if is_pairs(answer) and all(isinstance(region, str) for region, _ in answer):
            if len(dict(answer)) < len(answer):
                raise MalformedAnswer(Message("coloring.region_twice"), shape)
            answer = dict(answer)
        if not isinstance(answer, dict) or is_opaque(answer):
            raise self.unexpected(answer, shape)
        regions = set(self.regions)
        for region, color in answer.items():
            if region not in regions:
                raise MalformedAnswer(Message("coloring.no_region", given=quote(region)), shape)
            if color not in self.colors and not is_blank(color) and color != 0:
                hint = Message("coloring.number_for_color") if type(color) is int else shape
                message = Message("coloring.no_color", region=region, given=quote(color))
                raise MalformedAnswer(message, hint)
        index = {color: i for i, color in enumerate(self.colors)}
        return tuple(index.get(answer.get(region) or "") for region in self.regions)

    def conflict(self, constraint: Constraint, solution: Solution) -> Message:
        first, second = (self.regions[region] for region in constraint.scope)
        color = self.colors[solution[constraint.scope[0]]]
        return Message("coloring.conflict", first=first, second=second, color=color)

    def call_source(self, function: str) -> tuple[list[str], str]:
        entries = (f"    {region!r}: {row}," for region, row in self.adjacency().items())
        lines = [f"colors = {list(self.colors)}", "neighbors = {", *entries, "}"]
        return lines, f"{function}(neighbors, colors)"
