"""Checks answers from first principles, sharing nothing with the search, and names the fault."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations

Solution = tuple[int, ...]


class Mistake(StrEnum):
    MALFORMED = "malformed"
    GAVE_UP = "gave_up"
    PARTIAL = "partial"
    CONFLICT = "conflict"
    MISSING = "missing"
    REPEATED = "repeated"


@dataclass(frozen=True)
class Fault:
    mistake: Mistake
    message: str
    variables: tuple[Hashable, ...] = ()
    """The regions or columns at fault."""
    solution: Solution | None = None
    """The solution that is missing or repeated."""


def coloring_fault(
    neighbors: Mapping[str, Sequence[str]], colors: Sequence[str], coloring: Mapping[str, str]
) -> Fault | None:
    blank = tuple(region for region in neighbors if coloring.get(region) not in colors)
    if blank:
        message = f"{blank[0]} {_and_others(len(blank) - 1, 'region')} no colour."
        return Fault(Mistake.PARTIAL, message, blank)
    for region, others_around in neighbors.items():
        for other in others_around:
            if coloring[region] == coloring[other]:
                message = f"{region} and {other} are both {coloring[region]}."
                return Fault(Mistake.CONFLICT, message, (region, other))
    return None


def placement_fault(n: int, rows: Mapping[int, int]) -> Fault | None:
    """`rows` gives the row of each column's queen."""
    blank = tuple(column for column in range(n) if rows.get(column) not in range(n))
    if blank:
        message = f"Column {blank[0]} {_and_others(len(blank) - 1, 'column')} no queen."
        return Fault(Mistake.PARTIAL, message, blank)
    for left, right in combinations(range(n), 2):
        rise = abs(rows[left] - rows[right])
        if rise in (0, right - left):
            line = "a diagonal" if rise else f"row {rows[left]}"
            message = f"The queens in columns {left} and {right} share {line}."
            return Fault(Mistake.CONFLICT, message, (left, right))
    return None


def absence_fault(noun: str, witness: Solution | None) -> Fault | None:
    """For the answer that there is no solution."""
    if witness is None:
        return None
    return Fault(Mistake.GAVE_UP, f"You returned None, but a {noun} exists.", solution=witness)


def collection_fault(
    noun: str,
    found: Sequence[Solution],
    expected: Sequence[Solution],
    class_of: Callable[[Solution], Solution] = tuple,
) -> Fault | None:
    """For valid solutions that should hold exactly one from each class of the expected ones."""
    seen: dict[Solution, int] = {}
    for number, solution in enumerate(found, 1):
        earlier = seen.setdefault(class_of(solution), number)
        if earlier != number:
            how = "" if found[earlier - 1] == solution else " but for rotation or reflection"
            message = f"Your {noun}s {earlier} and {number} are the same{how}."
            return Fault(Mistake.REPEATED, message, solution=solution)
    missing = [solution for solution in expected if class_of(solution) not in seen]
    if not missing:
        return None
    message = f"You returned {len(found):,} of {len(expected):,} {noun}s; this one is missing."
    return Fault(Mistake.MISSING, message, solution=missing[0])


def _and_others(count: int, noun: str) -> str:
    return f"and {count} other {noun}{'s' * (count > 1)} have" if count else "has"
