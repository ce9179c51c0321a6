"""Sudoku, as the rest of the judge sees it."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, Self

from judge.core.errors import Flaw, ProblemError
from judge.core.instance import Instance
from judge.core.messages import NO_MESSAGE, Message, sentences
from judge.core.probes import ProbePool
from judge.core.signature import Signature
from judge.core.terms import Goal, Rule
from judge.kinds.cases import CaseReader, CaseSource
from judge.kinds.kind import KeepFile, Kind
from judge.kinds.scene import Scene
from judge.kinds.sudoku import cases, probes
from judge.kinds.sudoku.figure import grid_figure
from judge.kinds.sudoku.generation import RandomPuzzle
from judge.kinds.sudoku.grid import Grid, grid_of
from judge.kinds.sudoku.instance import Puzzle
from judge.kinds.sudoku.puzzle_files import parse_file
from judge.kinds.sudoku.signature import signature

_PUZZLE_SUFFIXES = (".txt", ".csv", ".sdk", ".sdm", ".ss", ".sudoku")


@dataclass(frozen=True)
class Sudoku(Kind):
    name = "sudoku"
    instance_type = Puzzle
    case_file = cases.SudokuCase
    task_file = cases.SudokuTask
    needs_orderly_search = True

    diagonal: bool = False
    sizes: tuple[int, ...] = (9,)
    """Those of the task's cases. A solver need not be ready for any other."""

    @property
    def grid(self) -> Grid:
        """That of the probes and the timed puzzles."""
        return grid_of(max(self.sizes), self.diagonal)

    def with_options(self, task: cases.SudokuTask) -> Self:
        return replace(self, diagonal=task.diagonal)

    def with_cases(self, sources: Sequence[Any]) -> Self:
        return replace(self, sizes=tuple(sorted({each.size for each in sources})) or self.sizes)

    def task_note(self) -> Message:
        sizes = Message(f"sudoku.only_{self.sizes[0]}" if len(self.sizes) == 1 else "sudoku.both")
        return sentences(sizes, Message("sudoku.diagonals") if self.diagonal else NO_MESSAGE)

    def for_step(self, sources: Sequence[Any]) -> Self:
        return self.with_cases(sources)

    def options(self) -> dict[str, Any]:
        return {"diagonal": True} if self.diagonal else {}

    def reference_options(self) -> dict[str, Any]:
        return self.options()

    def read_case(self, file: cases.SudokuCase, reader: CaseReader) -> Mapping[str, CaseSource]:
        return cases.read_case(file, reader, self.diagonal)

    def case_entry(self, source: Puzzle | RandomPuzzle, keep_file: KeepFile) -> dict[str, Any]:
        if isinstance(source, Puzzle):
            return {"puzzle": source.cells}
        keys = {"givens": source.givens, "solvable": source.solvable, "size": source.size}
        return {"random_puzzle": keys}

    def signature(self, goal: Goal) -> Signature:
        return signature(goal, _example(self.grid))

    def example(self, public: Sequence[Instance]) -> Instance:
        return _example(self.grid)

    def subject(self, text: str, options: Mapping[str, Any]) -> Instance | None:
        if re.fullmatch(r"[0-9.\s,|]{15,}", text):
            name, content = text[:20], text.encode()
        elif text.lower().endswith(_PUZZLE_SUFFIXES) and Path(text).is_file():
            name, content = text, Path(text).read_bytes()
        else:
            return None
        first, diagonal = parse_file(name, content, [])[0], bool(options.get("diagonal"))
        if clash := first.clash(diagonal):
            raise ProblemError([Flaw(name, *clash)])
        return Puzzle.of(first.digits, diagonal)

    def probe_pools(self, goal: Goal) -> Sequence[ProbePool]:
        return probes.pools(self.grid)

    def stronger_probes(self, goal: Goal) -> Message:
        if self.grid.size == 4:
            return Message("puzzle.stronger_probes")
        return super().stronger_probes(goal)

    def why_not_timed(self, goal: Goal, requires: Collection[Rule]) -> Message:
        if self.grid.size == 4:
            return Message("puzzle.too_small_to_time")
        ordered = {Rule.MRV, Rule.FIXED_ORDER} & set(requires)
        return NO_MESSAGE if ordered else Message("puzzle.not_timed")

    def timed_instances(self, requires: tuple[Rule, ...], seed: int) -> Sequence[Instance]:
        return probes.timed_puzzles(self.grid, Rule.FIXED_ORDER in requires, seed)

    def figure(self, instance: Puzzle, scene: Scene) -> object | None:
        return grid_figure(instance, scene)

    def replay_data(self, instance: Puzzle) -> Mapping[str, object] | None:
        return {}

    def trace_note(self, rules: Collection[Rule]) -> Message:
        return Message("sudoku.trace_note") if Rule.DEGREE in rules else NO_MESSAGE


@cache
def _example(grid: Grid) -> Puzzle:
    """Easy enough for a first attempt at a solver."""
    return probes.without_guesses(grid, Random(0))
