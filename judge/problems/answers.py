"""Reads what a solver returned and marks it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from judge.problems.instances import Assignment, Instance, Solution
from judge.problems.terms import Goal


class Mistake(StrEnum):
    MALFORMED = "malformed"
    GAVE_UP = "gave_up"
    PARTIAL = "partial"
    CONFLICT = "conflict"
    MISSING = "missing"
    REPEATED = "repeated"


@dataclass(frozen=True)
class Marking:
    solutions: tuple[Solution, ...] = ()
    """The valid solutions in the answer."""
    mistake: Mistake | None = None
    """None for a right answer."""
    message: str = ""
    hint: str = ""
    shown: Assignment | None = None
    """What to draw: the answer at fault, or a solution that was missed."""
    marked: tuple[int, ...] = ()
    """The variables at fault."""


def mark(instance: Instance, goal: Goal, answer: Any, output: str = "") -> Marking:
    raise NotImplementedError
