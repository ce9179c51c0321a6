"""How one call of a solver ended, and what it traced. The sandbox writes these for the audit."""

from enum import StrEnum
from typing import NamedTuple

Label = str | int | tuple["Label", ...]
"""A variable or a value, as a solver names it."""


class Event(NamedTuple):
    """One call of `trace`. A list arrives as a tuple, and what is no `Label` as its short repr."""

    variable: Label
    value: Label
    depth: int | None
    stack: int
    """The depth of the call stack; 0 in a language that cannot tell."""
    file: str
    line: int


class Status(StrEnum):
    RETURNED = "returned"
    CUT_OFF = "cut_off"
    TIME_LIMIT = "time_limit"
    MEMORY_LIMIT = "memory_limit"
    OUTPUT_LIMIT = "output_limit"
    RUNTIME_ERROR = "runtime_error"
    LOAD_ERROR = "load_error"

    @property
    def failed(self) -> bool:
        """It neither returned nor was cut off by the judge."""
        return self not in (Status.RETURNED, Status.CUT_OFF)
