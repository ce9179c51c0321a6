"""A scene on a chessboard. A square is 10 units wide, and row 0 is at the top."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from judge.kinds.queens.instance import BoardInstance
from judge.kinds.scene import Scene

MOST_SQUARES = 40
"""Along one side."""
_WINDOW = 12
_CONFLICTS = 6

Square = tuple[int, int]
"""A column and a row, counted from the corner of the picture."""


@dataclass(frozen=True)
class BoardFigure:
    n: int
    columns: range
    rows: range
    """The part of the board that is drawn."""
    queens: Sequence[Square]
    tried: Square | None
    free: Sequence[Square]
    left: Sequence[int | None]
    """For each column that has no queen, how many rows it has left; empty for an answer."""
    roles: Sequence[str]
    conflicts: Sequence[tuple[Square, Square]]

    def with_role(self, role: str) -> list[int]:
        return [column for column, own in zip(self.columns, self.roles, strict=True) if own == role]


def board_figure(instance: BoardInstance, scene: Scene) -> BoardFigure | None:
    """The whole board if it can be read, else the part around the fault, else nothing."""
    placed = scene.placed
    columns = rows = range(instance.n)
    if instance.n > MOST_SQUARES:
        focus = scene.focus[:2]
        columns = _window(focus, instance.n)
        rows = _window([placed[column] for column in focus if column in placed] or [0], instance.n)
    if not columns or max(len(columns), len(rows)) > MOST_SQUARES:
        return None

    def square(column: int, row: int) -> Square:
        return column - columns.start, row - rows.start

    seen = [(c, r) for c, r in placed.items() if c in columns and r in rows]
    attacks = [
        (a, b)
        for a, b in combinations(seen, 2)
        if a[1] == b[1] or abs(a[0] - b[0]) == abs(a[1] - b[1])
    ]
    # The attack that the message names comes alone, where there is one.
    named = [(a, b) for a, b in attacks if scene.role(a[0]) and scene.role(b[0])]
    open_columns = [c for c in columns if scene.domains and c not in scene.values]
    return BoardFigure(
        instance.n,
        columns,
        rows,
        [square(*queen) for queen in seen if queen != scene.step],
        square(*scene.step) if scene.step and scene.step in seen else None,
        [square(c, r) for c in open_columns for r in scene.domains[c] if r in rows],
        [len(scene.domains[c]) if c in open_columns else None for c in columns if scene.domains],
        # The line between two queens marks them well enough.
        ["" if named and scene.role(c) == "marked" else scene.role(c) for c in columns],
        [(square(*a), square(*b)) for a, b in (named or attacks)[:_CONFLICTS]],
    )


def _window(indexes: Sequence[int], n: int) -> range:
    if not indexes:
        return range(0)
    size = max(_WINDOW, max(indexes) - min(indexes) + 1)
    start = min(max(0, (min(indexes) + max(indexes) + 1 - size) // 2), n - size)
    return range(start, start + size)
