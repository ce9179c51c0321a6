"""A toy kind, to show that a new kind needs no change anywhere else: 4 by 4 Latin squares."""

from dataclasses import dataclass
from itertools import combinations

from judge.core.instance import Instance
from judge.core.model import Model, NotEqual
from judge.core.signature import Signature
from judge.kinds.cases import CaseFile
from judge.kinds.kind import Kind

CELLS = [f"{row}{column}" for row in "abcd" for column in "1234"]


@dataclass(frozen=True)
class Square(Instance):
    choices: tuple[tuple[int, ...], ...]
    """The digits that each cell may hold."""
    kind: str = "latin"

    variables = CELLS
    values = range(4)

    def arguments(self):
        return [dict(zip(CELLS, map(list, self.choices), strict=True))]

    def model(self):
        pairs = combinations(range(16), 2)
        lines = [NotEqual((a, b)) for a, b in pairs if a // 4 == b // 4 or a % 4 == b % 4]
        return Model(self.choices, lines)


class SquareCase(CaseFile):
    choices: list[list[int]]


@dataclass(frozen=True)
class Latin(Kind):
    name = "latin"
    instance_type = Square
    case_file = SquareCase

    def read_case(self, file, reader):
        return {"square": Square(tuple(map(tuple, file.choices)))}

    def signature(self, goal):
        return Signature.python("choices")

    def random_instance(self, random):
        sizes = random.choices([2, 3, 4], k=16)
        return Square(tuple(tuple(sorted(random.sample(range(4), size))) for size in sizes))
