"""Reads one solution in any of the shapes that mean the same, and explains those that do not."""

import reprlib
from typing import Any

from judge.problems.instances import Assignment, BoardInstance, Instance, MapInstance

_COLORING_SHAPE = "Return a dict from each region's name to one of the colour names you were given."
_PLACEMENT_SHAPE = "Return a list of n rows, one for each column, counted from 0."


class Misshapen(Exception):
    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint


def read_solution(instance: Instance, answer: Any) -> Assignment:
    """The value given to each variable; None where it was left blank."""
    if isinstance(instance, MapInstance):
        return _read_coloring(instance, answer)
    return _read_placement(instance, answer)


def quote(answer: Any) -> str:
    """A returned value, short enough for a sentence."""
    return reprlib.repr(answer) if not is_opaque(answer) else str(answer["$repr"])[:80]


def is_opaque(answer: Any) -> bool:
    """The sandbox sends an object that JSON cannot carry as its repr."""
    return isinstance(answer, dict) and answer.keys() == {"$repr"}


def _read_coloring(instance: MapInstance, answer: Any) -> Assignment:
    if _is_pairs(answer) and all(isinstance(region, str) for region, _ in answer):
        if len(dict(answer)) < len(answer):
            raise Misshapen("Your answer names one region twice.", _COLORING_SHAPE)
        answer = dict(answer)
    if not isinstance(answer, dict) or is_opaque(answer):
        raise _unexpected(answer, "colouring", _COLORING_SHAPE)
    regions = set(instance.regions)
    for region, color in answer.items():
        if region not in regions:
            raise Misshapen(f"{quote(region)} is not a region of this map.", _COLORING_SHAPE)
        if color not in instance.colors and not _is_blank(color) and color != 0:
            hint = _COLORING_SHAPE
            if _is_integer(color):
                hint = "Return the colour's name, colors[i], rather than its number."
            raise Misshapen(f"{region} has {quote(color)}, which is not one of the colours.", hint)
    index = {color: i for i, color in enumerate(instance.colors)}
    return tuple(index.get(answer.get(region) or "") for region in instance.regions)


def _read_placement(instance: BoardInstance, answer: Any) -> Assignment:
    n = instance.n
    rows = _rows_by_column(answer, n)
    numbers = [row for row in rows.values() if not _is_blank(row)]
    if not all(map(_is_integer, numbers)):
        raise _unexpected(answer, "placement", _PLACEMENT_SHAPE)
    for name, used in (("row", numbers), ("column", list(rows))):
        if n in used and all(1 <= number <= n for number in used) and len(used) <= n:
            message = f"Your {name}s are counted from 1: there is no {name} {n}."
            raise Misshapen(message, f"Count from 0, so that the {name}s are 0 to {n - 1}.")
    if len(rows) > n:
        raise Misshapen(f"Your answer has {len(rows)} columns, not {n}.", _PLACEMENT_SHAPE)
    for name, used in (("row", numbers), ("column", list(rows))):
        for number in used:
            if not 0 <= number < n:
                message = f"There is no {name} {quote(number)} on a board of {n}."
                raise Misshapen(message, _PLACEMENT_SHAPE)
    return tuple(None if _is_blank(rows.get(column)) else rows[column] for column in range(n))


def _rows_by_column(answer: Any, n: int) -> dict[int, Any]:
    if isinstance(answer, dict) and all(key.isdecimal() and len(key) < 9 for key in answer):
        return {int(column): row for column, row in answer.items()}
    if not isinstance(answer, list):
        raise _unexpected(answer, "placement", _PLACEMENT_SHAPE)
    if _is_pairs(answer) and all(_is_integer(number) for pair in answer for number in pair):
        rows: dict[int, Any] = {}
        for row, column in answer:
            if column in rows:
                hint = "Pairs are read as (row, column), and each column takes one queen."
                raise Misshapen(f"Column {quote(column)} has two queens.", hint)
            rows[column] = row
        return rows
    if len(answer) == n > 2 and all(_is_board_line(line, n) for line in answer):
        raise Misshapen("You returned a picture of the whole board.", _PLACEMENT_SHAPE)
    return dict(enumerate(answer))


def _unexpected(answer: Any, noun: str, shape: str) -> Misshapen:
    if answer is True:
        return Misshapen(f"You returned True instead of the {noun} itself.", shape)
    if isinstance(answer, list) and answer and all(isinstance(a, list | dict) for a in answer):
        return Misshapen(f"You returned a list of {len(answer)}, not one {noun}.", shape)
    return Misshapen(f"You returned {quote(answer)}, which is not a {noun}.", shape)


def _is_board_line(line: Any, n: int) -> bool:
    return isinstance(line, list | str) and len(line) == n and len(set(map(str, line))) <= 2


def _is_pairs(answer: Any) -> bool:
    return isinstance(answer, list) and all(isinstance(a, list) and len(a) == 2 for a in answer)


def _is_integer(value: Any) -> bool:
    return type(value) is int


def _is_blank(value: Any) -> bool:
    return value in (None, -1, "")
