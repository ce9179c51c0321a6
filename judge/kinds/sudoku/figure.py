"""A scene on a Sudoku grid, with pencil marks in the empty cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isqrt

from judge.kinds.scene import Scene
from judge.kinds.sudoku.instance import Puzzle


@dataclass(frozen=True)
class CellFigure:
    row: int
    column: int
    digit: int | None
    is_given: bool
    marks: Sequence[int]
    """The digits left to a cell that has none."""
    tried: int | None
    role: str


@dataclass(frozen=True)
class GridFigure:
    size: int
    box: int
    diagonal: bool
    cells: Sequence[CellFigure]
    conflicts: Sequence[tuple[CellFigure, CellFigure]]

    def with_role(self, role: str) -> list[CellFigure]:
        return [cell for cell in self.cells if cell.role == role]


def grid_figure(puzzle: Puzzle, scene: Scene) -> GridFigure:
    givens = puzzle.givens
    scene = replace(scene, values={**givens, **scene.values})
    cells = []
    for cell, (row, column) in enumerate(puzzle.variables):
        value = scene.values.get(cell)
        left = scene.domains[cell] if scene.domains and value is None else ()
        cells.append(
            CellFigure(
                row,
                column,
                None if value is None else value + 1,
                value is not None and givens.get(cell) == value,
                [each + 1 for each in left],
                scene.step[1] + 1 if scene.step and scene.step[0] == cell else None,
                scene.role(cell),
            )
        )
    placed = scene.placed
    at_fault = [cell for cell in scene.focus if cell in placed]
    conflicts = [
        (cells[a], cells[b])
        for a in at_fault
        for b in at_fault
        if a < b and b in puzzle.grid.peers[a] and placed[a] == placed[b]
    ]
    return GridFigure(puzzle.size, isqrt(puzzle.size), puzzle.diagonal, cells, conflicts)
