"""What can be wrong with an answer."""

import reprlib
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from judge.core.messages import NO_MESSAGE, Message
from judge.core.model import Assignment, Solution


class Mistake(StrEnum):
    MALFORMED = "malformed"
    GAVE_UP = "gave_up"
    PARTIAL = "partial"
    CONFLICT = "conflict"
    MISSING = "missing"
    REPEATED = "repeated"


@dataclass(frozen=True)
class CheckedAnswer:
    solutions: tuple[Solution, ...] = ()
    """The valid solutions in the answer."""
    mistake: Mistake | None = None
    """None for a right answer."""
    message: Message = NO_MESSAGE
    hint: Message = NO_MESSAGE
    shown: Assignment | None = None
    """What to draw: the answer, the part of it at fault, or a solution that was missed."""
    marked: tuple[int, ...] = ()
    """The variables at fault."""

    @property
    def missed(self) -> bool:
        """`shown` is a solution that the answer lacks."""
        return self.mistake in (Mistake.GAVE_UP, Mistake.MISSING)


class MalformedAnswer(Exception):
    """The returned value cannot be read as an assignment."""

    def __init__(self, message: Message, hint: Message) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint


def quote(answer: Any) -> str:
    """A returned value, short enough for a sentence."""
    return reprlib.repr(answer) if not is_opaque(answer) else str(answer["$repr"])[:80]


def is_opaque(answer: Any) -> bool:
    """The sandbox sends an object that JSON cannot carry as its repr."""
    return isinstance(answer, dict) and answer.keys() == {"$repr"}


def is_pairs(answer: Any) -> bool:
    return isinstance(answer, list) and all(isinstance(a, list) and len(a) == 2 for a in answer)


def is_blank(value: Any) -> bool:
    """One of the usual marks for a variable that has no value yet."""
    return value in (None, -1, "")
