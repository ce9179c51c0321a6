"""The puzzles on which the rules are judged and solvers are timed.

A random puzzle shows little: propagation solves it, or plain backtracking never comes to its end.
Those that show much are rare, and simulating near misses on 81 cells is slow. So
benchmarks/breed_puzzles.py has chosen them once, and the seed disguises them.
"""

from functools import cache, lru_cache, partial
from math import inf
from pathlib import Path
from random import Random

from pydantic import TypeAdapter

from judge.core.probes import Candidate, ProbePool
from judge.core.terms import Goal, Rule
from judge.kinds.expected import reference_nodes
from judge.kinds.sudoku.generation import full_grid
from judge.kinds.sudoku.grid import Grid
from judge.kinds.sudoku.instance import Puzzle

BRED_FILE = Path(__file__).with_name("bred_puzzles.json")
_TIMED_SOLVABLE = _TIMED_UNSOLVABLE = 2
_CHAINS, _CHAIN_CELLS = 8, (6, 8)
_IN_ORDER = 300
"""About so many tries should refute a puzzle that is timed in fixed order."""
_THREE_DIGITS = ("....45678" + "9........" + "." * 18 + "...9.....").ljust(81, ".")
"""Four cells of a row share three digits. No cell has fewer, so even MRV has to try a third."""


def bred_key(grid: Grid) -> str:
    return f"{grid.size}x{grid.size}{' diagonal' * grid.diagonal}"


@cache
def _bred(grid: Grid) -> dict[str, list[str]]:
    """The cells of puzzles, under the rule that they were bred for, or under `timed`."""
    adapter = TypeAdapter(dict[str, dict[str, list[str]]])
    return adapter.validate_json(BRED_FILE.read_bytes())[bred_key(grid)]


@cache
def pools(grid: Grid) -> tuple[ProbePool, ...]:
    """Every task gets the puzzles for backtracking, and those for each rule that it requires."""
    return tuple(_pool(grid, rule) for rule in Rule if _bred(grid)[rule])


def _pool(grid: Grid, rule: Rule) -> ProbePool:
    """All its puzzles are kept, with a solution or without, so nothing is simulated."""
    known = sorted(_bred(grid)[rule], key=lambda cells: cells.count("."))
    candidates: list[Candidate] = [partial(_disguised, cells, grid) for cells in known]
    if rule is Rule.MRV and grid.size == 9:
        candidates += [partial(_disguised, _THREE_DIGITS, grid)]
        candidates += [partial(_short_chain, grid)] * _CHAINS
    return ProbePool(
        rule,
        lambda _: iter(candidates),
        for_choices=False,
        for_dead_ends=False,
        built_for=frozenset({rule}),
        solvable=len(candidates),
        unsolvable=len(candidates),
        most_candidates=len(candidates),
    )


def _short_chain(grid: Grid, random: Random) -> Puzzle:
    """A few cells in which two digits can change places. MRV has choices here to the very end.

    As in every probe, no cell is forced at the start, where many solvers propagate once.
    """
    while True:
        solution, digits = full_grid(grid, random), random.sample(range(1, grid.size + 1), 2)
        chain = [solution.index(digits[0])]
        for cell in chain:
            chain += [p for p in grid.peers[cell] if solution[p] in digits and p not in chain]
        if len(chain) in _CHAIN_CELLS:
            givens = [0 if cell in chain else digit for cell, digit in enumerate(solution)]
            return Puzzle.of(grid.disguise(givens, random), grid.diagonal)


@lru_cache(maxsize=64)
def timed_puzzles(grid: Grid, in_order: bool, seed: int) -> tuple[Puzzle, ...]:
    """Some that need no guess, and some without a solution, where every guess is tried.

    Luck in the order of digits thus changes nothing. `in_order` is for a task with `fixed_order`;
    for MRV, those without a solution are bred so that the choice among tied cells changes little.
    """
    random = Random(f"{seed}/timed")
    if in_order:
        puzzles = [_unsolvable_in_order(grid, random) for _ in range(_TIMED_UNSOLVABLE)]
    else:
        chosen = random.sample(_bred(grid)["timed"], _TIMED_UNSOLVABLE)
        puzzles = [_disguised(cells, grid, random) for cells in chosen]
    puzzles += [without_guesses(grid, random) for _ in range(_TIMED_SOLVABLE)]
    return tuple(random.sample(puzzles, len(puzzles)))


def without_guesses(grid: Grid, random: Random) -> Puzzle:
    """Row by row, each empty cell has one legal digit when its turn comes."""
    solution = full_grid(grid, random)
    digits = solution.copy()

    def is_forced(cell: int) -> bool:
        return len(grid.legal([*solution[:cell], *digits[cell:]], cell)) == 1

    for cell in random.sample(range(len(digits)), len(digits)):
        digits[cell] = 0
        if not all(is_forced(each) for each in (cell, *grid.peers[cell]) if not digits[each]):
            digits[cell] = solution[cell]
    return Puzzle.of(digits, grid.diagonal)


def _unsolvable_in_order(grid: Grid, random: Random) -> Puzzle:
    """A disguise changes the order of the cells, and with it the length of a search in order."""
    puzzles = [_disguised(cells, grid, random) for cells in _bred(grid)["timed"] * 3]
    return min(puzzles, key=lambda p: abs((reference_nodes(p, Goal.ONE, ()) or inf) - _IN_ORDER))


def _disguised(cells: str, grid: Grid, random: Random) -> Puzzle:
    return Puzzle.of(grid.disguise(Puzzle(cells).digits, random), grid.diagonal)
