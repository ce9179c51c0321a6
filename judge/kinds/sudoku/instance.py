"""One puzzle. Its variables are the cells, as (row, column) from 0, and its values the digits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from math import isqrt
from typing import Any, ClassVar, Self

from judge.core.instance import Instance, Words
from judge.core.messages import NO_MESSAGE, Message
from judge.core.model import Assignment, Constraint, Model, NotEqual, Solution
from judge.core.runs import Event
from judge.kinds.sudoku.answers import is_one_grid, read_grid
from judge.kinds.sudoku.grid import Grid, grid_of
from judge.kinds.sudoku.trace_hints import trace_hint


@dataclass(frozen=True)
class Puzzle(Instance):
    words: ClassVar[Words] = Words("sudoku")

    cells: str
    """Row by row, with a dot for an empty cell."""
    diagonal: bool = False
    kind: str = "sudoku"

    @classmethod
    def of(cls, digits: Iterable[int], diagonal: bool = False) -> Self:
        return cls("".join(str(digit or ".") for digit in digits), diagonal)

    @property
    def size(self) -> int:
        return isqrt(len(self.cells))

    @property
    def grid(self) -> Grid:
        return grid_of(self.size, self.diagonal)

    @property
    def digits(self) -> list[int]:
        """With 0 for an empty cell."""
        return list(map(int, self.cells.replace(".", "0")))

    @property
    def givens(self) -> dict[int, int]:
        """As the model has them: the value 0 is the digit 1."""
        return {cell: digit - 1 for cell, digit in enumerate(self.digits) if digit}

    @property
    def variables(self) -> tuple[tuple[int, int], ...]:
        return _cell_names(self.size)

    @property
    def values(self) -> range:
        return range(1, self.size + 1)

    def arguments(self) -> list[Any]:
        return [self._rows(self.digits)]

    def model(self) -> Model:
        domains = [range(self.size)] * len(self.cells)
        units = tuple(unit.cells for unit in self.grid.units)
        return Model(domains, _pairs(self.grid), self.givens, units=units)

    def describe(self) -> Message:
        return describe(self.size, len(self.givens), self.diagonal)

    def variable_name(self, variable: int) -> Message:
        row, column = self.variables[variable]
        return Message("sudoku.cell", row=row, column=column)

    def try_name(self, variable: int, value: int) -> Message:
        row, column = self.variables[variable]
        return Message("sudoku.try", row=row, column=column, digit=value + 1)

    def conflict(self, constraint: Constraint, solution: Solution) -> Message:
        first, second = constraint.scope
        return Message(
            f"sudoku.same_{self.grid.shared_unit(first, second).sort}",
            first=self.variable_name(first),
            second=self.variable_name(second),
            digit=solution[first] + 1,
        )

    def unassigned(self, variables: Sequence[int]) -> Message:
        if len(variables) == self.cells.count(".") > 1:
            return Message("sudoku.nothing_filled")
        first = self.variable_name(variables[0])
        return Message("sudoku.still_empty", first=first, count=len(variables))

    def not_in_domain(self, variable: int, given: str) -> Message:
        cell = self.variable_name(variable)
        return Message("sudoku.given_changed", cell=cell, given=given, digit=self.cells[variable])

    def answer(self, solution: Solution) -> list[list[int]]:
        return self._rows([value + 1 for value in solution])

    def read_answer(self, answer: Any) -> Assignment:
        digits = read_grid(answer, self.digits)
        if digits is None:
            raise self.unexpected(answer, Message("sudoku.shape", size=self.size))
        return tuple(digit - 1 if digit else None for digit in digits)

    def is_list_of_answers(self, answer: Any) -> bool:
        return isinstance(answer, list | tuple) and not is_one_grid(answer, self.size)

    def trace_hint(self, events: Sequence[Event]) -> Message:
        return trace_hint(events, self.digits) if events else NO_MESSAGE

    def call_source(self, function: str) -> tuple[list[str], str]:
        rows = [f"    {row}," for row in self._rows(self.digits)]
        # A copy, since the starter calls several functions and each may fill its grid in.
        return ["grid = [", *rows, "]"], f"{function}([row[:] for row in grid])"

    def _rows(self, digits: list[int]) -> list[list[int]]:
        return [digits[start : start + self.size] for start in range(0, len(digits), self.size)]


def describe(size: int, givens: int, diagonal: bool) -> Message:
    return Message("sudoku.diagonal_size" if diagonal else "sudoku.size", size=size, count=givens)


@cache
def _cell_names(size: int) -> tuple[tuple[int, int], ...]:
    return tuple(divmod(cell, size) for cell in range(size * size))


@cache
def _pairs(grid: Grid) -> tuple[NotEqual, ...]:
    return tuple(NotEqual((a, b)) for a, peers in enumerate(grid.peers) for b in peers if a < b)
