import pytest

from judge.core.answers import Mistake
from judge.core.runs import Event
from judge.core.terms import Goal
from judge.kinds.answers import check_answer
from judge.kinds.sudoku.instance import Puzzle
from tests.kinds.sudoku.puzzles import EASY, SMALL, rows_of

PUZZLE = Puzzle(SMALL)


def grid(cells):
    return [list(map(int, row)) for row in rows_of(cells)]


SOLVED = "1234341221434321"
GRID = grid(SOLVED)
BY_CELL = {(row, column): GRID[row][column] for row, column in PUZZLE.variables}


@pytest.mark.parametrize(
    "answer",
    [
        GRID,
        tuple(map(tuple, GRID)),
        SOLVED,
        "\n".join(map(" ".join, rows_of(SOLVED))),
        rows_of(SOLVED),
        list(map(int, SOLVED)),
        [list(row) for row in rows_of(SOLVED)],
        BY_CELL,
        {cell: [digit] for cell, digit in BY_CELL.items()},
        {(r, c): digit for (r, c), digit in BY_CELL.items() if SMALL[4 * r + c] == "."},
    ],
)
def test_every_shape_of_a_filled_grid_means_the_same(answer):
    checked = check_answer(PUZZLE, Goal.ONE, answer)
    assert [PUZZLE.answer(each) for each in checked.solutions] == [GRID]


def test_true_is_an_answer_only_with_the_grid_filled_in_place():
    assert check_answer(PUZZLE, Goal.ONE, True, changed={"grid": GRID}).solutions
    assert check_answer(PUZZLE, Goal.ONE, True, changed={"grid": PUZZLE.arguments()[0]}).mistake


@pytest.mark.parametrize(
    ("answer", "mistake", "words"),
    [
        (None, Mistake.GAVE_UP, "None"),
        (PUZZLE.arguments()[0], Mistake.PARTIAL, "still empty"),
        (grid("1234341221434301"), Mistake.PARTIAL, "(3, 2) is still empty"),
        (grid("2134341212434321"), Mistake.CONFLICT, "(0, 0) was given as 1"),
        (grid("1224341221434321"), Mistake.CONFLICT, "same row, and both hold 2"),
        (grid("1234341221434351"), Mistake.MALFORMED, "5, which is not a digit"),
        (GRID[:3], Mistake.MALFORMED, "3 rows, not 4"),
        (SOLVED[1:], Mistake.MALFORMED, "15 cells"),
        ([GRID], Mistake.MALFORMED, "a list with a grid in it"),
        ((True, GRID), Mistake.MALFORMED, "only the grid"),
        ({**BY_CELL, (4, 4): 1}, Mistake.MALFORMED, "not a cell"),
    ],
)
def test_a_wrong_answer_is_told_its_mistake(answer, mistake, words):
    checked = check_answer(PUZZLE, Goal.ONE, answer)
    assert checked.mistake is mistake
    assert words in checked.message


def test_the_diagonals_count_only_where_the_task_says_so():
    assert not check_answer(Puzzle("." * 16), Goal.ONE, GRID).mistake
    assert "same diagonal" in check_answer(Puzzle("." * 16, True), Goal.ONE, GRID).message


def test_all_solutions_are_wanted_for_the_goal_all():
    puzzle, other = Puzzle("12343412.1.3.3.1"), grid("1234341241232341")
    assert not check_answer(puzzle, Goal.ALL, [other, SOLVED]).mistake
    assert check_answer(puzzle, Goal.ALL, [GRID]).mistake is Mistake.MISSING
    assert check_answer(puzzle, Goal.ALL, GRID).mistake is Mistake.MALFORMED


@pytest.mark.parametrize(
    ("name", "code"),
    [
        (lambda r, c, d: (9 * r + c, d), "trace_number"),
        (lambda r, c, d: (f"{'ABCDEFGHI'[r]}{c + 1}", d), "trace_text_cell"),
        (lambda r, c, d: ((r + 1, c + 1), d), "trace_from_one"),
        (lambda r, c, d: ((c, r), d), "trace_swapped"),
        (lambda r, c, d: ((r, c), str(d)), "trace_text_digit"),
        (lambda r, c, d: ((r, c), d - 1), "trace_zero"),
        (lambda r, c, d: ((r, c), 1 << d), "trace_mask"),
    ],
)
def test_a_misnamed_try_is_told_what_to_write(name, code):
    empty = [divmod(cell, 9) for cell, digit in enumerate(EASY) if digit == "."]
    events = [Event(*name(r, c, 1 + c), None, 0, "", 0) for r, c in empty]
    assert Puzzle(EASY).trace_hint(events).code.removeprefix("sudoku.") == code
    right = [Event((r, c), 1 + c, None, 0, "", 0) for r, c in empty]
    assert not Puzzle(EASY).trace_hint(right)
