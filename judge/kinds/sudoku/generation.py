"""Puzzles drawn from a seed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from judge.core.messages import Message
from judge.kinds.sudoku.grid import Grid, grid_of
from judge.kinds.sudoku.instance import Puzzle, describe

GIVENS = {9: range(22, 81), 4: range(4, 16)}
"""By size. With fewer, a random puzzle has too many solutions, or takes too long to make."""
MOST_GIVENS_UNSOLVABLE = {9: 60, 4: 7}
"""In a fuller grid, nearly every wrong digit clashes with a given."""
_DIGGINGS = 3


@dataclass(frozen=True)
class RandomPuzzle:
    givens: int
    solvable: bool = True
    size: int = 9
    diagonal: bool = False

    def draw(self, seed: str) -> Puzzle:
        return _draw(self, seed)

    def describe(self) -> Message:
        return describe(self.size, self.givens, self.diagonal)


@lru_cache(maxsize=256)
def _draw(wanted: RandomPuzzle, seed: str) -> Puzzle:
    grid, random = grid_of(wanted.size, wanted.diagonal), Random(seed)
    while True:
        digits = _dug(grid, wanted.givens - (not wanted.solvable), random)
        if wanted.solvable or _spoil(grid, digits, random):
            return Puzzle.of(digits, wanted.diagonal)


def solutions(
    grid: Grid, digits: Sequence[int], random: Random | None = None
) -> Iterator[list[int]]:
    """For givens that do not clash. Making one puzzle takes dozens of searches, so this one keeps
    its candidates in bit masks, and is many times faster than the reference."""
    filled, peers = list(digits), grid.peers

    def search(candidates: dict[int, int]) -> Iterator[list[int]]:
        if not candidates:
            yield filled.copy()
            return
        cell = min(candidates, key=lambda each: candidates[each].bit_count())
        mask = candidates.pop(cell)
        options = [digit for digit in range(1, grid.size + 1) if mask >> digit & 1]
        for digit in random.sample(options, len(options)) if random else options:
            filled[cell] = digit
            rest = candidates.copy()
            for peer in peers[cell]:
                if peer in rest:
                    rest[peer] &= ~(1 << digit)
            yield from search(rest)

    empty = (cell for cell, digit in enumerate(digits) if not digit)
    return search({cell: sum(1 << d for d in grid.legal(digits, cell)) for cell in empty})


def full_grid(grid: Grid, random: Random) -> list[int]:
    digits = [0] * grid.size**2
    while True:
        # The diagonals come first: a search that leaves them to the end can take seconds.
        for cell in (cell for unit in grid.units if unit.sort == "diagonal" for cell in unit.cells):
            digits[cell] = digits[cell] or random.choice(grid.legal(digits, cell) or [0])
        if found := next(solutions(grid, digits, random), None):
            return found
        digits = [0] * grid.size**2


def _dug(grid: Grid, givens: int, random: Random) -> list[int]:
    """A puzzle with so many givens, and with one solution if a few diggings find such a puzzle."""
    for _ in range(_DIGGINGS):
        digits = full_grid(grid, random)
        for cell in random.sample(range(len(digits)), len(digits)):
            if len(digits) - digits.count(0) == givens:
                return digits
            others = [digit for digit in grid.legal(digits, cell) if digit != digits[cell]]
            if not any(_can_hold(grid, digits, cell, digit) for digit in others):
                digits[cell] = 0
    kept = random.sample([cell for cell, digit in enumerate(digits) if digit], givens)
    return [digit if cell in kept else 0 for cell, digit in enumerate(digits)]


def _spoil(grid: Grid, digits: list[int], random: Random) -> bool:
    """Adds a given that leaves no solution, though each empty cell still has a legal digit."""
    empty = [cell for cell, digit in enumerate(digits) if not digit]
    tries = [(cell, digit) for cell in empty for digit in grid.legal(digits, cell)]
    for cell, digit in random.sample(tries, len(tries)):
        emptied = any(grid.legal(digits, p) == [digit] for p in grid.peers[cell] if not digits[p])
        if not emptied and not _can_hold(grid, digits, cell, digit):
            digits[cell] = digit
            return True
    return False


def _can_hold(grid: Grid, digits: list[int], cell: int, digit: int) -> bool:
    return any(solutions(grid, [*digits[:cell], digit, *digits[cell + 1 :]]))
