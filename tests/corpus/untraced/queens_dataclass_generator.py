from __future__ import annotations

from dataclasses import dataclass
from typing import Iterator


@dataclass(frozen=True)
class Queen:
    col: int
    row: int

    def attacks(self, other: Queen) -> bool:
        return self.row == other.row or abs(self.row - other.row) == abs(self.col - other.col)


def extend(placed: tuple[Queen, ...], free: dict[int, list[Queen]]) -> Iterator[tuple[Queen, ...]]:
    if not free:
        yield placed
        return
    col = min(free, key=lambda c: len(free[c]))
    for queen in free[col]:
        rest = {c: [q for q in squares if not queen.attacks(q)]
                for c, squares in free.items() if c != col}
        if all(rest.values()):
            yield from extend(placed + (queen,), rest)


def solve(n: int) -> list[int] | None:
    squares = {c: [Queen(c, r) for r in range(n)] for c in range(n)}
    try:
        queens = next(extend((), squares))
    except StopIteration:
        return None
    return [q.row for q in sorted(queens, key=lambda q: q.col)]
