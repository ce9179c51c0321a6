"""A board of n by n squares. Its variables are the columns, and its values the rows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, ClassVar

from judge.core.answers import MalformedAnswer, is_blank, is_pairs, quote
from judge.core.instance import Instance, Words
from judge.core.messages import Message
from judge.core.model import Assignment, Constraint, Model, NotEqual, Solution, Symmetry
from reference import images


class BoardSymmetry(Symmetry):
    is_transposable = True

    def equivalent_values(self, tried: int, used: int, width: int) -> int:
        """Mirroring top and bottom changes nothing until a queen stands off the middle row."""
        if used & ~(width % 2 << width // 2):
            return tried
        return tried | sum(1 << width - 1 - row for row in range(width) if tried >> row & 1)

    def images(self, solution: Solution) -> Iterable[Solution]:
        return images(solution)


@dataclass(frozen=True)
class BoardInstance(Instance):
    words: ClassVar[Words] = Words("queens")
    all_are_neighbors: ClassVar[bool] = True
    offers_rare_chances: ClassVar[bool] = True

    n: int
    kind: str = "queens"

    @property
    def variables(self) -> range:
        return range(self.n)

    @property
    def values(self) -> range:
        return range(self.n)

    def arguments(self) -> list[Any]:
        return [self.n]

    def model(self) -> Model:
        attacks = [NotEqual((a, b), (a - b, 0, b - a)) for a, b in combinations(range(self.n), 2)]
        return Model([range(self.n)] * self.n, attacks, symmetry=BoardSymmetry())

    def describe(self) -> Message:
        return Message("queens.size", n=self.n)

    def variable_name(self, variable: int) -> Message:
        return Message("queens.column", number=variable)

    def value_name(self, value: int) -> Message:
        return Message("queens.row", number=value)

    def try_name(self, variable: int, value: int) -> Message:
        return Message("queens.try", column=variable, row=value)

    def conflict(self, constraint: Constraint, solution: Solution) -> Message:
        left, right = constraint.scope
        if solution[left] == solution[right]:
            return Message("queens.share_row", left=left, right=right, row=solution[left])
        return Message("queens.share_diagonal", left=left, right=right)

    def unassigned(self, variables: Sequence[int]) -> Message:
        if len(variables) == 1:
            return Message("queens.one_unassigned", first=variables[0])
        return Message("queens.several_unassigned", first=variables[0], count=len(variables) - 1)

    def answer(self, solution: Solution) -> list[int]:
        return list(solution)

    def read_answer(self, answer: Any) -> Assignment:
        n, shape = self.n, Message("queens.shape")
        rows = self._rows_by_column(answer)
        numbers = [row for row in rows.values() if not is_blank(row)]
        if not all(type(number) is int for number in numbers):
            raise self.unexpected(answer, shape)
        sides = (("value", numbers), ("variable", list(rows)))
        for side, used in sides:
            if n in used and all(1 <= number <= n for number in used) and len(used) <= n:
                noun, nouns = self.words[side], self.words[f"{side}s"]
                message = Message("queens.from_one", noun=noun, nouns=nouns, n=n)
                raise MalformedAnswer(
                    message, Message("queens.from_one_hint", nouns=nouns, last=n - 1)
                )
        if len(rows) > n:
            raise MalformedAnswer(Message("queens.too_many_columns", columns=len(rows), n=n), shape)
        for side, used in sides:
            if outside := [number for number in used if not 0 <= number < n]:
                noun, given = self.words[side], quote(outside[0])
                raise MalformedAnswer(
                    Message("queens.off_the_board", noun=noun, given=given, n=n), shape
                )
        return tuple(None if is_blank(rows.get(column)) else rows[column] for column in range(n))

    def _rows_by_column(self, answer: Any) -> dict[int, Any]:
        if isinstance(answer, dict) and all(key.isdecimal() and len(key) < 9 for key in answer):
            return {int(column): row for column, row in answer.items()}
        if not isinstance(answer, list):
            raise self.unexpected(answer, Message("queens.shape"))
        if is_pairs(answer) and all(type(number) is int for pair in answer for number in pair):
            rows: dict[int, Any] = {}
            for row, column in answer:
                if column in rows:
                    message = Message("queens.two_queens", given=quote(column))
                    raise MalformedAnswer(message, Message("queens.two_queens_hint"))
                rows[column] = row
            return rows
        if len(answer) == self.n > 2 and all(map(self._is_line_of_picture, answer)):
            raise MalformedAnswer(Message("queens.picture"), Message("queens.shape"))
        return dict(enumerate(answer))

    def _is_line_of_picture(self, line: Any) -> bool:
        is_line = isinstance(line, list | str) and len(line) == self.n
        return is_line and len(set(map(str, line))) <= 2
