"""How a colouring solver is called."""

from judge.core.signature import TEXT, DictOf, ListOf, Parameter, Signature
from judge.core.terms import Goal

_COLORING = DictOf(TEXT, TEXT)


def signature(goal: Goal) -> Signature:
    one = goal is Goal.ONE
    return Signature(
        parameters=(
            Parameter("neighbors", DictOf(TEXT, ListOf(TEXT)), ordered_keys="regions"),
            Parameter("colors", ListOf(TEXT)),
        ),
        result=_COLORING if one else ListOf(_COLORING),
        returns="starter.one_coloring" if one else "starter.all_colorings",
        empty_is_none=one,
        variable=Parameter("region", TEXT),
        value=Parameter("color", TEXT),
        example=({"A": ["B"], "B": ["A", "C"], "C": ["B"]}, ["red", "green"]),
    )
