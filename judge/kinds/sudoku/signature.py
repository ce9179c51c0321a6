"""How a Sudoku solver is called."""

from judge.core.signature import GRID, INT, ListOf, Parameter, Signature, TupleOf
from judge.core.terms import Goal
from judge.kinds.sudoku.instance import Puzzle


def signature(goal: Goal, example: Puzzle) -> Signature:
    one = goal is Goal.ONE
    return Signature(
        parameters=(Parameter("grid", GRID, in_place=one),),
        result=GRID if one else ListOf(GRID),
        returns="starter.one_grid" if one else "starter.all_grids",
        empty_is_none=one,
        exact_types=True,
        variable=Parameter("cell", TupleOf((INT, INT), names=("row", "column"))),
        value=Parameter("digit", INT),
        example=tuple(example.arguments()),
    )
