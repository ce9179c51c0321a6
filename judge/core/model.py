"""The constraint model: all that the audit, the probes and the answer check know of an instance.

Variables and values are numbers here: indexes into an instance's `variables` and `values`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

Solution = tuple[int, ...]
"""The value of each variable."""
Assignment = tuple[int | None, ...]
"""The value of each variable that has one."""
Try = tuple[int, int]
"""A variable, and a value that a search gives it."""


class NotEqual(NamedTuple):
    """Two variables whose values must not differ by any of the offsets, the second less the first.

    It needs no table, so a map of 700 regions or a board of 100 queens is cheap to describe.
    """

    scope: tuple[int, int]
    offsets: tuple[int, ...] = (0,)

    def allows(self, values: Sequence[int]) -> bool:
        return values[1] - values[0] not in self.offsets


class Table(NamedTuple):
    """Two or more variables, and each combination of values that they may take together."""

    scope: tuple[int, ...]
    rows: frozenset[tuple[int, ...]]

    def allows(self, values: Sequence[int]) -> bool:
        return tuple(values) in self.rows


Constraint = NotEqual | Table


class Symmetry:
    """Which branches of a search are alike, so that a solver may skip all but one. Here: none."""

    values_are_interchangeable = False
    """Renaming the values turns a solution into a solution, as with colours."""
    is_transposable = False
    """Variables and values can change places, as the columns and rows of a board can."""

    def equivalent_values(self, tried: int, used: int, width: int) -> int:
        """The `tried` values of one variable, and the values that lead to mirror images of them.

        `used` are the values on the path. All three are masks over `width` values.
        """
        return tried

    def images(self, solution: Solution) -> Iterable[Solution]:
        """The few solutions that a solver may return in place of the one that it found."""
        return (solution,)

    def representative(self, solution: Solution) -> Solution:
        """The same for all solutions that symmetry turns into each other."""
        return min(self.images(solution))


class InterchangeableValues(Symmetry):
    values_are_interchangeable = True

    def equivalent_values(self, tried: int, used: int, width: int) -> int:
        unused = (1 << width) - 1 & ~used
        return tried | unused if tried & unused else tried

    def representative(self, solution: Solution) -> Solution:
        return tuple(map(solution.index, solution))


@dataclass(frozen=True, eq=False)
class Model:
    domains: Sequence[Sequence[int]]
    """The values that each variable may take. Constraints on one variable are applied already."""
    constraints: Sequence[Constraint]
    givens: Mapping[int, int] = field(default_factory=dict)
    """The variables that are assigned before the search starts, such as a Sudoku's clues."""
    symmetry: Symmetry = field(default_factory=Symmetry)
    units: Sequence[tuple[int, ...]] = ()
    """Groups of variables that all differ, such as a Sudoku's rows.

    Their pairs are among the constraints too. The groups only tell the audit of inferences and
    ways of counting that a solver may use.
    """

    def broken_constraint(self, solution: Solution) -> Constraint | None:
        """The first constraint that a complete assignment breaks."""
        for constraint in self.constraints:
            if not constraint.allows([solution[variable] for variable in constraint.scope]):
                return constraint
        return None

    def neighbors(self) -> list[set[int]]:
        """For each variable, those that share a constraint with it."""
        found: list[set[int]] = [set() for _ in self.domains]
        for constraint in self.constraints:
            for variable in constraint.scope:
                found[variable].update(constraint.scope)
        return [others - {variable} for variable, others in enumerate(found)]
