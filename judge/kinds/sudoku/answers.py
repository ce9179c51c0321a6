"""Reads a returned grid, in any of the shapes that solvers give it."""

import re
from collections.abc import Sequence
from math import isqrt
from typing import Any

from judge.core.answers import MalformedAnswer, is_blank, is_opaque, quote
from judge.core.messages import Message

_LAYOUT = re.compile(r"[\s,|+\-\[\]\u2500-\u257f]")
_CELLS = re.compile(r"[0-9.]+")


def read_grid(answer: Any, givens: Sequence[int]) -> list[int] | None:
    """The digit of each cell, with 0 for none; None if the answer is nothing like a grid.

    Raises MalformedAnswer where it can say what is wrong with a grid.
    """
    size = isqrt(len(givens))
    if isinstance(answer, dict) and not is_opaque(answer):
        entries = _from_dict(answer, givens)
    elif (items := _items(answer)) is None:
        return None
    elif len(items) == len(givens) and all(map(_is_cell, items)):
        entries = items
    elif all(_is_row(item) for item in items) and not isinstance(answer, str):
        entries = _from_rows([_items(item) or [] for item in items], size)
    elif len(items) > size and all(map(_is_cell, items)):
        raise _malformed(Message("sudoku.cell_count", count=len(items), cells=len(givens)), size)
    elif any(is_one_grid(item, size) for item in items):
        sort = "several" if all(is_one_grid(item, size) for item in items) else "more"
        raise _malformed(Message(f"sudoku.{sort}_than_grid", count=len(items)), size)
    else:
        return None
    return [_digit(entry, cell, size) for cell, entry in enumerate(entries)]


def is_one_grid(answer: Any, size: int) -> bool:
    items = _items(answer) or []
    if len(items) == size * size:
        return all(map(_is_cell, items))
    return len(items) == size and all(_is_row(row, size) for row in items)


def _items(answer: Any) -> list[Any] | None:
    """Text counts as a list of its cells."""
    if isinstance(answer, str):
        cells = _LAYOUT.sub("", answer)
        return list(cells) if _CELLS.fullmatch(cells) else None
    return list(answer) if isinstance(answer, list | tuple) else None


def _is_cell(item: Any) -> bool:
    return len(_items(item) or ()) <= 1


def _is_row(item: Any, size: int | None = None) -> bool:
    """Of this length, or of any that is nearer to a row's than to a grid's."""
    cells = _items(item) or []
    if size:
        return len(cells) == size and any(map(_is_cell, cells))
    return 1 < len(cells) < 16 and any(map(_is_cell, cells))


def _from_rows(rows: list[list[Any]], size: int) -> list[Any]:
    if len(rows) != size:
        raise _malformed(Message("sudoku.row_count", count=len(rows), size=size), size)
    for number, row in enumerate(rows):
        if len(row) != size:
            message = Message("sudoku.row_length", row=number, length=len(row), size=size)
            raise _malformed(message, size)
    return [entry for row in rows for entry in row]


def _from_dict(answer: dict[Any, Any], givens: Sequence[int]) -> list[Any]:
    """It may leave the givens out."""
    size = isqrt(len(givens))
    cells: dict[Any, int] = {divmod(cell, size): cell for cell in range(len(givens))}
    cells |= {cell: cell for cell in range(len(givens))}
    entries: list[Any] = list(givens)
    for key, entry in answer.items():
        if key not in cells:
            hint = Message("sudoku.keys_hint", last=size - 1)
            raise MalformedAnswer(Message("sudoku.no_cell", given=quote(key)), hint)
        entries[cells[key]] = entry
    return entries


def _digit(entry: Any, cell: int, size: int) -> int:
    # A solver that keeps a set of candidates in each cell ends with one in each.
    digit = entry[0] if isinstance(entry, list | tuple) and len(entry) == 1 else entry
    if is_blank(digit) or digit in (".", " "):
        return 0
    for number in range(size + 1):
        if digit in (number, str(number)) and not isinstance(digit, bool):
            return number
    name = Message("sudoku.cell", row=cell // size, column=cell % size)
    raise _malformed(Message("sudoku.no_digit", cell=name, given=quote(entry), size=size), size)


def _malformed(message: Message, size: int) -> MalformedAnswer:
    return MalformedAnswer(message, Message("sudoku.shape", size=size))
