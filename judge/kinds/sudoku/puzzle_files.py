"""Puzzles as people write them down: one a line, or as grids, with rules and titles between."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from math import isqrt

from judge.core.errors import Flaw, ProblemError
from judge.core.messages import Message
from judge.files.documents import read_text
from judge.kinds.sudoku.grid import SIZE_BY_CELLS, SIZES, grid_of

MAX_PUZZLES = 200
_MAX_BYTES = 1_000_000

_COMMENT = re.compile(r"#|//")
_RULE = re.compile(r"[^\w.]*|[^\w]*[-=\u2500-\u257f]{2}[^\w]*|[_\s|]*")
_LAYOUT = re.compile(r"""[\s,;|+!:\[\](){}"'【】“”‘’、\u2500-\u257f\ufeff]""")
_FIELD_SEPARATOR = re.compile(r"[,;、\t]")
_WITH_POINT = re.compile(r"[0-9]\.0")
_LONG_RUN = re.compile(r"[0-9.]{16,}")
# Two letters, or one of a script in which one is a word. A run of x is more likely empty cells.
_WORD = re.compile(r"[^\W\d_xX][^\W\d_]|[\u3040-\ud7af]")
_LONGEST_TITLE_DIGITS = 15


@dataclass(frozen=True)
class WrittenPuzzle:
    digits: tuple[int, ...]
    lines: tuple[int, ...]
    """The line of each row, from 1."""

    def clash(self, diagonal: bool) -> tuple[int, Message] | None:
        """The line and the words for two givens that clash."""
        grid = grid_of(len(self.lines), diagonal)
        if (pair := grid.clash(self.digits)) is None:
            return None
        places = [divmod(cell, grid.size) for cell in pair]
        first, second = (Message("puzzle.place", row=r + 1, column=c + 1) for r, c in places)
        code = f"puzzle.clash_{grid.shared_unit(*pair).sort}"
        message = Message(code, digit=self.digits[pair[0]], first=first, second=second)
        return self.lines[places[1][0]], message


class BadPuzzle(Exception):
    def __init__(self, line: int | None, message: Message, remedy: Message) -> None:
        super().__init__(message)
        self.line, self.message, self.remedy = line, message, remedy


def parse_file(file: str, content: bytes, warnings: list[Flaw]) -> list[WrittenPuzzle]:
    if len(content) > _MAX_BYTES:
        message = Message("puzzle.too_large", most=MAX_PUZZLES)
        raise ProblemError([Flaw(file, None, message, Message("puzzle.too_many_remedy"))])
    text, guessed = read_text(file, content)
    warnings += guessed
    try:
        return parse_text(text)
    except BadPuzzle as error:
        raise ProblemError([Flaw(file, error.line, error.message, error.remedy)]) from None


def parse_text(text: str) -> list[WrittenPuzzle]:
    """At least one puzzle, or BadPuzzle."""
    puzzles = list(islice(_puzzles(text), MAX_PUZZLES + 1))
    if not puzzles:
        raise BadPuzzle(None, Message("puzzle.none"), Message("puzzle.how_to_write"))
    if len(puzzles) > MAX_PUZZLES:
        message = Message("puzzle.too_many", most=MAX_PUZZLES)
        raise BadPuzzle(puzzles[-1].lines[0], message, Message("puzzle.too_many_remedy"))
    return puzzles


def _puzzles(text: str) -> Iterator[WrittenPuzzle]:
    rows: list[tuple[int, str]] = []
    gaps: set[int] = set()
    # This makes full-width digits plain, and undoes a word processor's "…" for three dots.
    lines = re.split(r"\r*\n|\r", unicodedata.normalize("NFKC", text))
    for number, line in enumerate(lines, 1):
        cells = _read_line(line, number)
        if rows and (cells is None or len(cells) in SIZE_BY_CELLS):
            raise _unfinished(rows)
        if not cells:
            gaps.add(len(rows))
            continue
        if len(cells) in SIZE_BY_CELLS:
            size = SIZE_BY_CELLS[len(cells)]
            rows = [(number, cells[at : at + size]) for at in range(0, len(cells), size)]
        else:
            _check_row(cells, number, rows, gaps)
            rows.append((number, cells))
        if len(rows) == len(rows[0][1]):
            yield _puzzle(rows)
            rows, gaps = [], set()
    if rows:
        raise _unfinished(rows)


def _read_line(line: str, number: int) -> str | None:
    """Its cells, of which a blank line or a rule has none; None for a title."""
    line = _COMMENT.split(line)[0]
    if _RULE.fullmatch(line):
        return ""
    runs: list[str] = _LONG_RUN.findall(line)
    # A puzzle in one piece may have a name, a rating or its solution beside it.
    if runs and len(runs[0]) == 81 and not any({*run} & {"0", "."} for run in runs[1:]):
        return runs[0]
    # A spreadsheet leaves an empty cell blank, and pandas then writes 5 as 5.0.
    fields = [field.strip(' "') for field in _FIELD_SEPARATOR.split(line)]
    fields = [field[0] if _WITH_POINT.fullmatch(field) else field for field in fields]
    is_row = len(fields) in (*SIZES, *SIZE_BY_CELLS)
    if is_row and sum(map(str.isdecimal, fields)) > len(fields) / 2:
        strays = [field for field in fields if _WORD.search(field)]
    elif _WORD.search(line) and sum(map(line.count, "0123456789.")) <= _LONGEST_TITLE_DIGITS:
        return None
    else:
        strays = []
    cells = _LAYOUT.sub("", line)
    if is_row and all(len(field) < 2 for field in fields):
        cells = "".join(field or "." for field in fields)
    if strays := strays or re.findall(r"[^0-9.]", cells):
        message = Message("puzzle.stray", given=repr(strays[0][:20]))
        raise BadPuzzle(number, message, Message("puzzle.stray_remedy"))
    return cells


def _check_row(cells: str, number: int, rows: list[tuple[int, str]], gaps: set[int]) -> None:
    if len(cells) not in ((len(rows[0][1]),) if rows else SIZES):
        if rows:
            message = Message("puzzle.row_length", count=len(cells), size=len(rows[0][1]))
        else:
            message = Message("puzzle.cell_count", count=len(cells))
        raise BadPuzzle(number, message, Message("puzzle.count_remedy"))
    # A grid may have a gap after each row, or between its boxes. Any other gap is its end.
    if len(rows) in gaps and len(rows) % isqrt(len(cells)) and not gaps >= {*range(1, len(rows))}:
        raise _unfinished(rows)


def _unfinished(rows: list[tuple[int, str]]) -> BadPuzzle:
    message = Message("puzzle.row_count", count=len(rows), size=len(rows[0][1]))
    return BadPuzzle(rows[0][0], message, Message("puzzle.row_count_remedy"))


def _puzzle(rows: list[tuple[int, str]]) -> WrittenPuzzle:
    for number, cells in rows:
        if int(largest := max(cells.replace(".", "0"))) > len(rows):
            message = Message("puzzle.digit_too_large", digit=largest, size=len(rows))
            raise BadPuzzle(number, message, Message("puzzle.digit_remedy", size=len(rows)))
    digits = tuple(int(cell) for _, cells in rows for cell in cells.replace(".", "0"))
    puzzle = WrittenPuzzle(digits, tuple(number for number, _ in rows))
    if clash := puzzle.clash(diagonal=False):
        raise BadPuzzle(*clash, Message("puzzle.clash_remedy"))
    return puzzle
