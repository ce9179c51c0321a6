"""How a queens solver is called."""

from judge.core.signature import INT, ListOf, Parameter, Signature
from judge.core.terms import Goal

_PLACEMENT = ListOf(INT)
_RETURNS = {
    Goal.ONE: "starter.one_placement",
    Goal.ALL: "starter.all_placements",
    Goal.DISTINCT: "starter.distinct_placements",
}


def signature(goal: Goal) -> Signature:
    one = goal is Goal.ONE
    return Signature(
        parameters=(Parameter("n", INT),),
        result=_PLACEMENT if one else ListOf(_PLACEMENT),
        returns=_RETURNS[goal],
        empty_is_none=one,
        variable=Parameter("column", INT),
        value=Parameter("row", INT),
        example=(6,),
    )
