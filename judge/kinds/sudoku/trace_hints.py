"""Recognises the usual ways to misname a cell or a digit in a trace."""

from collections.abc import Sequence
from math import isqrt

from judge.core.messages import NO_MESSAGE, Message
from judge.core.runs import Event


def trace_hint(events: Sequence[Event], givens: Sequence[int]) -> Message:
    """What to change in the trace line; empty if it is right, or wrong in no usual way."""
    size = isqrt(len(givens))
    cells, digits = {e.variable for e in events}, {e.value for e in events}
    if all(isinstance(cell, int) for cell in cells):
        if not all(isinstance(digit, int | str) for digit in digits):
            return NO_MESSAGE
        apart = all(e.variable in range(size) and e.depth for e in events)
        return Message("sudoku.trace_apart" if apart else "sudoku.trace_number", size=size)
    if all(isinstance(cell, str) for cell in cells):
        return Message("sudoku.trace_text_cell")
    pairs = {(row, column) for row in range(size + 1) for column in range(size + 1)}
    if not cells <= pairs:
        return NO_MESSAGE
    lines = {line for cell in pairs & cells for line in cell}
    if size in lines:
        return NO_MESSAGE if 0 in lines else Message("sudoku.trace_from_one")
    if any(isinstance(digit, str) and digit.isdecimal() for digit in digits):
        return Message("sudoku.trace_text_digit")
    if 0 in digits:
        return Message("sudoku.trace_zero", size=size)
    if any(isinstance(digit, int) and digit > size and digit.bit_count() == 1 for digit in digits):
        return Message("sudoku.trace_mask")
    empty = {divmod(cell, size) for cell, digit in enumerate(givens) if not digit}
    swapped = cells <= {(column, row) for row, column in empty} and len(cells - empty) > 2
    return Message("sudoku.trace_swapped") if swapped else NO_MESSAGE
