"""How a solver's function is called, in terms that every language can follow.

    Signature(
        parameters=(Parameter("grid", GRID, in_place=True),),
        result=GRID,
        returns="starter.one_grid",
        variable=Parameter("cell", TupleOf((INT, INT), names=("row", "column"))),
        value=Parameter("digit", INT),
        example=([[1, 0], [0, 0]],),
        exact_types=True,
    )

A kind of problem writes one for each goal. From it alone the sandbox passes the arguments, reads
the answer, writes the Go and C++ starters and tells a student how to define the function.
"""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, Self


class Simple(Enum):
    INT = "int"
    TEXT = "text"
    PYTHON_DATA = "python data"
    """Any nesting of None, bools, numbers, text, tuples, lists, sets and dicts. Python only."""


@dataclass(frozen=True)
class ListOf:
    item: "Type"


@dataclass(frozen=True)
class DictOf:
    key: "Type"
    value: "Type"


@dataclass(frozen=True)
class TupleOf:
    """Go and C++ have a form for it only if it is a pair of one type, such as a cell."""

    items: tuple["Type", ...]
    names: tuple[str, ...] = ()
    """What a starter calls the items when it shows how to trace one."""


Type = Simple | ListOf | DictOf | TupleOf

INT, TEXT, PYTHON_DATA = Simple.INT, Simple.TEXT, Simple.PYTHON_DATA
GRID = ListOf(ListOf(INT))


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type = PYTHON_DATA
    in_place: bool = False
    """The function may answer by changing this argument, so it comes back in `Run.changed`."""
    ordered_keys: str = ""
    """For a dict whose order matters. The maps of Go and C++ keep none, so there the function
    gets the keys too, as a list of this name just before the dict."""


@dataclass(frozen=True)
class Signature:
    parameters: tuple[Parameter, ...]
    result: Type = PYTHON_DATA
    returns: str = "starter.answer"
    """The code of the message that says so in a starter."""
    empty_is_none: bool = True
    """An empty answer from Go or C++ arrives as None. False where an empty list is an answer."""
    exact_types: bool = False
    """Tuples and dict keys come back as they are. Otherwise the answer is JSON: see `Run`."""
    variable: Parameter = Parameter("variable")
    """What the solver gives to `trace`, with `value`."""
    value: Parameter = Parameter("value")
    example: tuple[Any, ...] = field(default=(), compare=False)
    """Small arguments, with which a Go or C++ starter calls the function."""

    @classmethod
    def python(cls, *names: str) -> Self:
        """Of a Python function whose arguments and answer all keep their types."""
        return cls(tuple(map(Parameter, names)), exact_types=True)

    @property
    def parameter_list(self) -> str:
        """As in a Python `def`: `neighbors, colors`."""
        return ", ".join(parameter.name for parameter in self.parameters)

    @property
    def python_only(self) -> bool:
        types = (self.result, *(parameter.type for parameter in self.parameters))
        return any(map(_python_only, types))


def _python_only(type_: Type) -> bool:
    match type_:
        case ListOf(item):
            return _python_only(item)
        case DictOf(key, value):
            return isinstance(key, ListOf | DictOf) or _python_only(key) or _python_only(value)
        case TupleOf(items):
            return len(items) != 2 or items[0] != items[1] or _python_only(items[0])
    return type_ is PYTHON_DATA
