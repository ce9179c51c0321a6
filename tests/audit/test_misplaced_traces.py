"""A fault of the trace line is told as such, and is never held against a heuristic."""

import pytest

from tests.audit.solvers import BACKTRACKING, EVERY_RULE, MAPS, QUEENS, changed, line_of

CALL = "trace(region, color)"


def assert_told(task, words):
    for finding in task.rules.values():
        assert finding.verdict == "unproven"
        assert words in f"{finding.message} {finding.hint}"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("trace(color, region)", "the arguments are swapped"),
        ("trace(region, colors.index(color))", "name to `trace`, not its number"),
        ("trace(region, color.upper())", "is not a colour here"),
        ("trace('region', color)", "'region' is not a region here"),
        ("given and trace(region, color)", "Include the first region"),
        ("[trace(region, c) for c in colors]", "just when it tries it"),
    ],
)
def test_a_wrong_line_on_a_map(graded, line, words):
    [task] = graded("coloring", EVERY_RULE, changed(MAPS, CALL, line)).tasks
    assert_told(task, words)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("trace(column, row + 1)", "rows are counted from 1"),
        ("trace(column + 1, row)", "columns are counted from 1"),
        ("trace(column + 1, row + 1)", "counted from 1"),
        ("trace(column, (column, row))", "is not a row here"),
    ],
)
def test_a_wrong_line_on_a_board(graded, line, words):
    source = changed(QUEENS, "trace(column, row)", line)
    assert_told(graded("queens", BACKTRACKING, source).tasks[0], words)


def test_swapped_arguments_on_a_board_are_a_search_by_rows(graded):
    source = changed(QUEENS, "trace(column, row)", "trace(row, column)")
    [task] = graded("queens", BACKTRACKING, source).tasks
    assert task.rules["backtracking"].verdict == "used"
    assert [advice.name for advice in task.advice] == ["transposed"]


def test_a_call_inside_the_propagation_is_named_by_its_line(graded):
    inside = "trace(other, domains[other][0])"
    source = changed(MAPS, "queue.append(other)", f"queue.append(other); {inside}")
    rules = graded("coloring", EVERY_RULE, source).tasks[0].rules.values()
    assert "violated" not in [finding.verdict for finding in rules]
    messages = {finding.message for finding in rules if finding.verdict == "unproven"}
    [message] = messages
    assert f"line {line_of(source, inside)} of s.py" in message
    assert "inside the propagation" in message


def test_a_loop_over_tied_regions_with_one_level_of_stack_is_asked_for_its_depth(graded):
    source = """
    from judge_trace import trace

    def solve(neighbors, colors):
        def tries(given):
            taken = lambda r: {given.get(other) for other in neighbors[r]}
            left = {r: sorted({*colors} - taken(r)) for r in neighbors if r not in given}
            fewest = min(map(len, left.values()))
            return [(given, r, c) for r in left if len(left[r]) == fewest for c in left[r]][::-1]

        pending = tries({})
        while pending:
            given, region, color = pending.pop()
            trace(region, color)
            if len(given) + 1 == len(neighbors):
                return {**given, region: color}
            pending += tries({**given, region: color})
    """
    task = "requires: [backtracking, mrv], cases: [{map: australia, colors: 3}]"
    assert_told(graded("coloring", task, source).tasks[0], "`depth=len(assignment)`")
    mended = changed(source, CALL, "trace(region, color, depth=len(given))")
    assert graded("coloring", task, mended).score == 10
