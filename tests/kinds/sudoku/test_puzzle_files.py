import pytest

from judge.core.errors import ProblemError
from judge.kinds.sudoku.instance import Puzzle
from judge.kinds.sudoku.puzzle_files import MAX_PUZZLES, parse_file
from tests.kinds.sudoku.puzzles import EASY, SMALL, problem_with, rows_of

ROWS = rows_of(EASY)
ZEROS = [row.replace(".", "0") for row in ROWS]


def boxed(bar, rule):
    rows = [f" {bar} ".join(" ".join(row[at : at + 3]) for at in (0, 3, 6)) for row in ROWS]
    return "\n".join([rule, *rows[:3], rule, *rows[3:6], rule, *rows[6:], rule])


def read(content):
    content = content.encode() if isinstance(content, str) else content
    return [Puzzle.of(each.digits).cells for each in parse_file("p.txt", content, [])]


WRITTEN = {
    "one line": EASY,
    "with a name and a rating": f"easy-1 {EASY} 3.5",
    "titled": "\n".join(["Grid 01", *ZEROS]),
    "titled in Chinese": "\n".join(["第 1 题", *ZEROS]),
    "ruled": boxed("|", "------+-------+------"),
    "box drawing": boxed("│", "──────┼───────┼──────"),
    "a Python list": "[\n" + "".join(f"  {list(map(int, row))},\n" for row in ZEROS) + "]",
    "a spreadsheet": "\r\n".join(";".join(cell.strip(".") for cell in row) for row in ROWS),
    "by pandas": "\n".join(",".join(f"{c}.0" * (c != ".") for c in row) for row in ROWS),
    "double spaced": "\n\n".join(ROWS),
    "full-width digits": "\n".join(ZEROS).translate({48 + d: 0xFF10 + d for d in range(10)}),
    "a word processor's dots": EASY.replace("...", "…"),
    "with a BOM": EASY.encode("utf-8-sig"),
    "UTF-16": EASY.encode("utf-16"),
}


@pytest.mark.parametrize("way", WRITTEN)
def test_a_puzzle_is_the_same_however_it_is_written(way):
    assert read(WRITTEN[way]) == [EASY]


def test_a_file_may_mix_sizes_and_layouts():
    text = "\n".join(["# two sizes", SMALL, "", *ROWS, "", *rows_of(SMALL)])
    assert read(text) == [SMALL, EASY, SMALL]


@pytest.mark.parametrize(
    ("lines", "line", "words"),
    [
        ([EASY, EASY[:80]], 2, "80 cells"),
        (["Grid 01", *ROWS[:8], "Grid 02", *ROWS], 2, "8 rows, not 9"),
        ([*ROWS[:8], "", *ROWS], 1, "8 rows, not 9"),
        ([*ROWS[:4], ROWS[4][1:], *ROWS[5:]], 5, "8 cells"),
        ([*ROWS[:2], ROWS[2].replace(".", "?"), *ROWS[3:]], 3, "'?' is not a cell"),
        ([*ROWS[:8], "43.6...13"], 9, "The given 3 is twice in one row"),
        (["1,NaN,0,4", "0,4,0,0", "0,0,4,3", "4,0,0,1"], 1, "'NaN' is not a cell"),
        (["1..4.4....434..5"], 1, "cannot hold the digit 5"),
        (["# nothing yet"], None, "no puzzle"),
        ([SMALL] * (MAX_PUZZLES + 1), MAX_PUZZLES + 1, f"more than {MAX_PUZZLES}"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_a_remedy(lines, line, words):
    with pytest.raises(ProblemError) as error:
        problem_with({"puzzles": "p.txt"}, files={"p.txt": "\n".join(lines).encode()})
    (flaw,) = error.value.flaws
    assert (flaw.file, flaw.line) == ("p.txt", line)
    assert words in flaw.message
    assert flaw.remedy


@pytest.mark.parametrize(
    "written", [EASY, "".join(ZEROS), ROWS, [list(map(int, row)) for row in ZEROS], "\n".join(ROWS)]
)
def test_a_puzzle_may_stand_in_the_problem_itself(written):
    assert problem_with({"puzzle": written}).tasks[0].cases[0].source == Puzzle(EASY)


@pytest.mark.parametrize(
    ("case", "keys", "words"),
    [
        ({"puzzle": EASY[:80]}, {}, "80 cells"),
        ({"puzzle": f"{SMALL}\n{SMALL}"}, {}, "2 puzzles, not one"),
        ({"puzzle": SMALL}, {"diagonal": True}, "twice on one diagonal"),
        ({"puzzle": EASY, "puzzles": "p.txt"}, {}, "one of puzzle, puzzles and random_puzzle"),
        ({"random_puzzle": {"givens": 17}}, {}, "22 to 80 givens, not 17"),
        ({"puzzle": EASY}, {"speed": {"full": 8, "half": 24}}, "mrv or fixed_order"),
        ({"puzzle": SMALL}, {"speed": {"full": 8, "half": 24}, "requires": ["mrv"]}, "too quickly"),
    ],
)
def test_a_bad_case_is_refused_with_its_line(case, keys, words):
    with pytest.raises(ProblemError) as error:
        problem_with(case, **keys)
    (flaw,) = error.value.flaws
    assert flaw.file == "problem.yaml" and flaw.line
    assert words in str(flaw)
