"""Placements of queens that are the same but for turning or mirroring the board."""

from collections.abc import Iterable, Iterator, Sequence

Placement = tuple[int, ...]


def images(rows: Sequence[int]) -> Iterator[Placement]:
    """The four rotations of a placement, each with its mirror image."""
    last = len(rows) - 1
    for _ in range(4):
        turned = [0] * len(rows)
        for column, row in enumerate(rows):
            turned[last - row] = column
        rows = turned
        yield tuple(rows)
        yield tuple(reversed(rows))


def canonical(rows: Sequence[int]) -> Placement:
    """One placement that stands for the whole class."""
    return min(images(rows))


def distinct_placements(placements: Iterable[Sequence[int]]) -> list[Placement]:
    """One placement from each class."""
    return sorted({canonical(rows) for rows in placements})
