import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.core.answers import Mistake
from judge.core.terms import Goal
from judge.kinds.answers import check_answer
from judge.kinds.coloring.instance import MapInstance, palette
from judge.kinds.coloring.maps import load_map
from judge.kinds.expected import every_solution
from judge.kinds.queens.instance import BoardInstance

OZ = MapInstance.named(load_map("australia"), palette(3))
OZ2 = MapInstance.named(load_map("australia"), palette(2))
RIGHT = {
    "WA": "red",
    "NT": "green",
    "Q": "red",
    "SA": "blue",
    "NSW": "green",
    "V": "red",
    "T": "red",
}
FOUR = BoardInstance(4)
EIGHT = BoardInstance(8)
ALL_EIGHT = [list(rows) for rows in every_solution(EIGHT)]
WORDS = st.sampled_from(["WA", "NT", "red", "0", "1", "$repr", ""])
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 5) | st.floats(0, 3) | WORDS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=12,
)


@pytest.mark.parametrize(
    ("instance", "answer"),
    [
        (OZ, RIGHT),
        (OZ, [list(pair) for pair in RIGHT.items()]),
        (OZ2, None),
        (OZ2, False),
        (OZ2, {}),
        (FOUR, [1, 3, 0, 2]),
        (FOUR, [[0, 2], [1, 0], [2, 3], [3, 1]]),
        (FOUR, {"0": 1, "1": 3, "2": 0, "3": 2}),
        (BoardInstance(1), [0]),
        (BoardInstance(3), []),
    ],
)
def test_takes_what_means_the_same(instance, answer):
    assert check_answer(instance, Goal.ONE, answer).mistake is None


def test_pairs_are_row_then_column():
    assert check_answer(FOUR, Goal.ONE, [[0, 2], [1, 0], [2, 3], [3, 1]]).solutions == (
        (1, 3, 0, 2),
    )


@pytest.mark.parametrize(
    ("instance", "answer", "mistake", "message"),
    [
        (OZ, RIGHT | {"NT": "blue"}, "conflict", "NT and SA are neighbours, and both are blue."),
        (OZ, RIGHT | {"V": 0}, "partial", "V has no colour."),
        (OZ, {"WA": "red"}, "partial", "NT and 5 other regions have no colour."),
        (OZ2, dict.fromkeys(RIGHT, 0), "partial", "WA and 6 other regions have"),
        (OZ, None, "gave_up", "You returned None, but a colouring exists."),
        (OZ, RIGHT | {"T": "pink"}, "malformed", "T has 'pink', which is not one of the colours."),
        (OZ, RIGHT | {"T": ["red"]}, "malformed", "T has ['red']"),
        (OZ, RIGHT | {"NZ": "red"}, "malformed", "'NZ' is not a region"),
        (OZ, True, "malformed", "True instead of the colouring"),
        (OZ, [RIGHT, RIGHT], "malformed", "a list of 2, not one colouring"),
        (OZ2, {"$repr": "<Node>"}, "malformed", "You returned <Node>"),
        (OZ2, "no solution", "malformed", "'no solution', which is not a colouring"),
        (FOUR, [2, 4, 1, 3], "malformed", "rows are counted from 1"),
        (FOUR, [0, 2, 3, 1], "conflict", "The queens in columns 1 and 2 share a diagonal."),
        (FOUR, [1, 3, 1, 2], "conflict", "The queens in columns 0 and 2 share row 1."),
        (FOUR, [1, 3, 0], "partial", "Column 3 has no queen."),
        (FOUR, [1, 3, -1, None], "partial", "Column 2 and 1 other column have no queen."),
        (FOUR, [1, 3, 0, 2, 0], "malformed", "5 columns, not 4"),
        (FOUR, [1, 3, 0, 9], "malformed", "no row 9"),
        (FOUR, [True, 3, 0, 2], "malformed", "not a placement"),
        (FOUR, [".Q..", "...Q", "Q...", "..Q."], "malformed", "picture of the whole board"),
        (FOUR, [[0, 1], [2, 1]], "malformed", "Column 1 has two queens"),
    ],
)
def test_names_the_fault(instance, answer, mistake, message):
    marking = check_answer(instance, Goal.ONE, answer)
    assert marking.mistake == mistake
    assert message in marking.message
    assert marking.hint


def test_marks_the_regions_in_conflict():
    marking = check_answer(OZ, Goal.ONE, RIGHT | {"NT": "blue"})
    assert [OZ.regions[i] for i in marking.marked] == ["NT", "SA"]


def test_a_printed_answer_is_told_from_giving_up():
    assert "printed a colouring" in check_answer(OZ, Goal.ONE, None, f"Result: {RIGHT}\n").message
    assert check_answer(OZ, Goal.ONE, None, "trying [1, 2]\n").mistake is Mistake.GAVE_UP


def test_shows_the_placement_that_is_missing():
    marking = check_answer(EIGHT, Goal.ALL, ALL_EIGHT[:40] + ALL_EIGHT[41:])
    assert marking.message == "You returned 91 of 92 placements; this one is missing."
    assert (marking.missed, list(marking.shown)) == (True, ALL_EIGHT[40])


def test_all_takes_any_order_but_no_repeat():
    assert check_answer(EIGHT, Goal.ALL, ALL_EIGHT[::-1]).mistake is None
    assert check_answer(EIGHT, Goal.ALL, [*ALL_EIGHT, ALL_EIGHT[0]]).mistake is Mistake.REPEATED
    assert check_answer(EIGHT, Goal.ALL, 92).mistake is Mistake.MALFORMED
    assert check_answer(EIGHT, Goal.ALL, []).mistake is Mistake.MISSING


def test_one_list_appended_many_times_is_explained():
    assert "record a copy" in check_answer(FOUR, Goal.ALL, [[-1] * 4] * 2).hint


def test_distinct_takes_any_member_of_each_class():
    mirrored = [list(rows[::-1]) for rows in every_solution(EIGHT, Goal.DISTINCT)]
    assert check_answer(EIGHT, Goal.DISTINCT, mirrored).mistake is None
    assert "11 of 12 distinct" in check_answer(EIGHT, Goal.DISTINCT, mirrored[1:]).message
    assert "rotation or reflection" in check_answer(EIGHT, Goal.DISTINCT, ALL_EIGHT).message


@given(ANYTHING, st.sampled_from([OZ, FOUR]), st.sampled_from([Goal.ONE, Goal.ALL]))
def test_any_value_gets_a_message(answer, instance, goal):
    marking = check_answer(instance, goal, answer)
    assert marking.solutions or marking.message
