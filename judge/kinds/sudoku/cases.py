"""A Sudoku task and its cases in problem.yaml."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from judge.core.messages import Message
from judge.kinds.cases import CaseFile, CaseReader, CaseSource, FileName, Section
from judge.kinds.sudoku.generation import GIVENS, MOST_GIVENS_UNSOLVABLE, RandomPuzzle
from judge.kinds.sudoku.instance import Puzzle
from judge.kinds.sudoku.puzzle_files import BadPuzzle, parse_file, parse_text

_LONGEST_NAME = 60


def _as_text(value: Any) -> Any:
    """A list of rows, of lists of cells, or of all the cells."""
    if not isinstance(value, list):
        return value
    rows = [" ".join(map(str, row)) if isinstance(row, list) else str(row) for row in value]
    return ("\n" if any(len(row) > 1 for row in rows) else " ").join(rows)


# To an editor, 81 digits without quotes are a number. The judge reads every scalar as text.
_Written = Annotated[
    str,
    Field(max_length=5000),
    BeforeValidator(_as_text),
    WithJsonSchema({"type": ["string", "number", "array"]}),
]
_Size = Annotated[Literal[4, 9], BeforeValidator(lambda v: int(v) if v in ("4", "9") else v)]


class SudokuTask(Section):
    diagonal: bool = False
    """Both long diagonals must hold each digit once, too."""


class RandomPuzzleFile(Section):
    givens: int
    """How many cells are filled: 22 to 80, or 4 to 15 at size 4."""
    solvable: bool = True
    size: _Size = 9


class SudokuCase(CaseFile):
    puzzle: _Written | None = None
    """81 or 16 cells, row by row. An empty one is 0 or a dot."""
    puzzles: FileName | None = None
    """A file of puzzles: one a line, or grids with blank lines or titles between them."""
    random_puzzle: RandomPuzzleFile | None = None
    """A puzzle drawn from the seed."""


def read_case(file: SudokuCase, reader: CaseReader, diagonal: bool) -> Mapping[str, CaseSource]:
    if len(file.keys) != 1:
        reader.wrong_keys(Message("puzzle.case_keys"))
        return {}
    if file.random_puzzle:
        return _random(file.random_puzzle, reader, diagonal)
    if file.puzzles:
        return _from_file(file.puzzles, reader, diagonal)
    try:
        first, *others = parse_text(file.puzzle or "")
        if others:
            message = Message("puzzle.several", count=len(others) + 1)
            raise BadPuzzle(None, message, Message("puzzle.several_remedy"))
        if clash := first.clash(diagonal):
            raise BadPuzzle(*clash, Message("puzzle.diagonal_remedy"))
    except BadPuzzle as error:
        message = error.message
        if error.line and "\n" in (file.puzzle or ""):
            message = Message("puzzle.in_line", line=error.line, why=message)
        reader.complain(message, error.remedy, "puzzle")
        return {}
    return {"": Puzzle.of(first.digits, diagonal)}


def _from_file(name: str, reader: CaseReader, diagonal: bool) -> dict[str, Puzzle]:
    written = reader.read_file("puzzles", name, parse_file) or []
    # The file is parsed once for all tasks, and only some of them may have diagonals.
    if clash := next(filter(None, (each.clash(diagonal) for each in written)), None):
        message = Message("puzzle.in_file", file=name, line=clash[0], why=clash[1])
        reader.complain(message, Message("puzzle.diagonal_remedy"), "puzzles")
        return {}
    stem = PurePosixPath(name).stem[:_LONGEST_NAME]
    labels = [f"{stem}-{number}" for number in range(1, len(written) + 1)]
    return {
        label if len(written) > 1 else stem: Puzzle.of(each.digits, diagonal)
        for label, each in zip(labels, written, strict=True)
    }


def _random(file: RandomPuzzleFile, reader: CaseReader, diagonal: bool) -> dict[str, RandomPuzzle]:
    possible = GIVENS[file.size]
    most = possible[-1] if file.solvable else MOST_GIVENS_UNSOLVABLE[file.size]
    if possible[0] <= file.givens <= most:
        return {"random": RandomPuzzle(file.givens, file.solvable, file.size, diagonal)}
    code = "puzzle.givens" if file.solvable else "puzzle.givens_unsolvable"
    message = Message(code, size=file.size, fewest=possible[0], most=most, given=file.givens)
    reader.complain(message, Message("puzzle.givens_remedy"), "random_puzzle", "givens")
    return {}
