from itertools import islice, product
from random import Random

import pytest

from judge.audit.probes.provider import probes
from judge.core.terms import Goal, Rule
from judge.kinds.expected import every_solution, solve
from judge.kinds.sudoku.generation import RandomPuzzle, solutions
from judge.kinds.sudoku.instance import Puzzle
from judge.kinds.sudoku.kind import Sudoku

VARIANTS = list(product((9, 4), (False, True)))


@pytest.mark.parametrize(("size", "diagonal"), VARIANTS)
@pytest.mark.parametrize("solvable", [True, False])
def test_a_random_puzzle_is_as_asked_and_follows_its_seed(size, diagonal, solvable):
    wanted = RandomPuzzle(36 if size == 9 else 6, solvable, size, diagonal)
    puzzle = wanted.draw("a")
    assert puzzle != wanted.draw("b")
    assert (len(puzzle.givens), puzzle.size, puzzle.diagonal) == (wanted.givens, size, diagonal)
    assert not puzzle.grid.clash(puzzle.digits)
    assert len(every_solution(puzzle)) == solvable


@pytest.mark.parametrize(("diagonal", "count"), [(False, 288), (True, 48)])
def test_an_empty_small_grid_has_the_known_number_of_solutions(diagonal, count):
    puzzle = Puzzle("." * 16, diagonal)
    assert len(every_solution(puzzle)) == len(list(solutions(puzzle.grid, puzzle.digits))) == count


@pytest.mark.parametrize(("size", "diagonal"), VARIANTS)
def test_a_disguise_keeps_the_number_of_solutions(size, diagonal):
    puzzle = RandomPuzzle(36 if size == 9 else 6, True, size, diagonal).draw("a")
    grid, random = puzzle.grid, Random(0)
    for _ in range(5):
        digits = grid.disguise(puzzle.digits, random)
        assert not grid.clash(digits)
        assert len(list(islice(solutions(grid, digits), 2))) == 1


@pytest.mark.parametrize(("size", "diagonal"), VARIANTS)
def test_every_variant_has_probes_of_its_own_shape(size, diagonal):
    kind = Sudoku(diagonal, (size,))
    first, second = ({p.instance for p in probes(kind, Goal.ONE, [], seed)} for seed in (0, 1))
    assert {(each.size, each.diagonal) for each in first} == {(size, diagonal)}
    assert {any(solutions(each.grid, each.digits)) for each in first} == {True, False}
    assert first != second


@pytest.mark.parametrize("diagonal", [False, True])
@pytest.mark.parametrize("order", [Rule.MRV, Rule.FIXED_ORDER])
def test_half_of_the_timed_puzzles_have_no_solution(diagonal, order):
    timed = Sudoku(diagonal).timed_instances((order,), 0)
    assert sorted(solve(each) is None for each in timed) == [False, False, True, True]
