"""A binary constraint satisfaction problem, and the two that the coursework uses."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

Var = TypeVar("Var")
Val = TypeVar("Val")


@dataclass(frozen=True)
class CSP(Generic[Var, Val]):
    """The problem alone: a search keeps its own state."""

    domains: Mapping[Var, Sequence[Val]]
    neighbors: Mapping[Var, Sequence[Var]]
    allows: Callable[[Var, Val, Var, Val], bool]
    """Whether two neighbours may hold these two values."""


def coloring(neighbors: Mapping[Var, Sequence[Var]], colors: Iterable[Val]) -> CSP[Var, Val]:
    """Give each region a colour that none of its neighbours has."""
    return CSP(dict.fromkeys(neighbors, tuple(colors)), neighbors, _differ)


def queens(n: int) -> CSP[int, int]:
    """Give the queen of each column a row, so that no two attack each other."""
    others = {column: [other for other in range(n) if other != column] for column in range(n)}
    return CSP(dict.fromkeys(range(n), range(n)), others, _at_peace)


def _differ(_region: object, color: object, _other: object, other_color: object) -> bool:
    return color != other_color


def _at_peace(column: int, row: int, other: int, other_row: int) -> bool:
    return row != other_row and abs(row - other_row) != abs(column - other)
