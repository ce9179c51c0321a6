"""The telling part of a long traceback, table or input."""

from collections.abc import Sequence
from itertools import groupby

from judge.audit.findings import Table
from judge.core.instance import Instance
from judge.sandbox.protocol import Frame

_FRAMES = 6
_ROWS = 24


def folded(frames: Sequence[Frame]) -> list[tuple[Frame | None, int]]:
    """A traceback as frames with how often each repeats; None stands for calls that are cut."""
    # A comprehension or a lambda is a frame of its own, on the line that is shown anyway.
    calls = [
        frame
        for i, frame in enumerate(frames)
        if not (i and frame.function.startswith("<") and frame.line == frames[i - 1].line)
    ]
    runs: list[tuple[Frame | None, int]] = [(key, len(list(run))) for key, run in groupby(calls)]
    if len(runs) > _FRAMES:
        middle = slice(2, 3 - _FRAMES)
        runs[middle] = [(None, sum(times for _, times in runs[middle]))]
    return runs


def telling_rows(table: Table) -> list[int]:
    """The indexes of the rows to show: always the solver's choice, then the better ones."""
    rows = range(len(table.rows))
    return sorted(sorted(rows, key=lambda i: (i != table.chosen, i not in table.better))[:_ROWS])


def call_text(entry: str, instance: Instance) -> str:
    """The call that the judge made, as Python."""
    lines, call = instance.call_source(entry)
    return "\n".join([*lines, call])
