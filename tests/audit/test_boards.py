"""What is particular to queens: one board for each n, and many ways to look ahead."""

import pytest

from judge.audit.probes.provider import probes
from judge.core.terms import Goal, Rule
from judge.grading import probing
from judge.kinds import KINDS
from tests.audit.solvers import BACKTRACKING, QUEENS, changed

ONE_PASS = """
from judge_trace import trace

def spared(rows, row, gap):
    return rows - {row, row - gap, row + gap}

def solve(n):
    def search(given, left):
        if not left:
            return [given[column] for column in range(n)]
        column = min(left, key=lambda c: len(left[c]))
        after = lambda row: {c: spared(left[c], row, c - column) for c in left if c != column}
        for row in sorted(left[column], key=lambda row: -sum(map(len, after(row).values()))):
            trace(column, row)
            rest = after(row)
            for a in rest:
                for b in rest:
                    if b > a and len(rest[b]) < 4:
                        rest[a] = {r for r in rest[a] if spared(rest[b], r, a - b)}
            if all(rest.values()) and (answer := search({**given, column: row}, rest)):
                return answer

    return search({}, {column: set(range(n)) for column in range(n)})
"""
RANDOM = changed(QUEENS, "in range(n):", "in random.sample(range(n), n):") + "import random"


def test_looking_part_of_the_way_to_arc_consistency_keeps_the_ordering_rules(graded):
    task = "requires: [mrv, lcv, forward_checking], cases: [{n: 4}]"
    rules = graded("queens", task, ONE_PASS).tasks[0].rules
    assert {finding.verdict for finding in rules.values()} == {"used"}
    wrong = changed(changed(ONE_PASS, "len(left[c]))", "c)"), "-sum(", "sum(")
    rules = graded("queens", task, wrong).tasks[0].rules
    assert [finding.verdict for finding in rules.values()] == ["violated", "violated", "used"]


@pytest.mark.parametrize(("source", "is_random"), [(QUEENS, False), (RANDOM, True)])
def test_only_a_random_solver_is_run_on_every_repeat(graded, monkeypatch, source, is_random):
    traces, real = [], probing.observation_of
    monkeypatch.setattr(
        probing, "observation_of", lambda *a: traces.append(a[0].events) or real(*a)
    )
    assert graded("queens", BACKTRACKING, source).tasks[0].rules["backtracking"].verdict == "used"
    every = probes(KINDS["queens"], Goal.ONE, [Rule.BACKTRACKING], 0)
    boards = {probe.instance for probe in every}
    assert len(boards) < len(every)
    assert len(set(map(tuple, traces))) == len(traces) == len(every if is_random else boards)


def test_an_early_answer_on_a_board_too_large_to_list_is_no_fault_of_the_problem(graded):
    task = "goal: all, requires: [backtracking, ac3], cases: [{n: 4}]"
    source = changed(QUEENS, "            if answer :=", "            if n < 11 and (answer :=")
    source = changed(source, "row)):", "row))):")
    assert graded("queens", task, source).tasks[0].rules["ac3"].verdict == "violated"


def test_a_loop_that_tests_diagonals_only_at_the_end_is_not_excused_by_its_flat_stack(graded):
    source = """
    from judge_trace import trace

    def solve(n):
        found, pending = [], [(row,) for row in range(n)]
        while pending:
            rows = pending.pop()
            trace(len(rows) - 1, rows[-1])
            if rows[-1] in rows[:-1]:
                continue
            if len(rows) < n:
                pending += [(*rows, row) for row in range(n)]
            elif all(abs(rows[a] - rows[b]) != a - b for a in range(n) for b in range(a)):
                found.append(rows)
        return found
    """
    [task] = graded("queens", f"goal: all, {BACKTRACKING}", source).tasks
    assert (task.rules["backtracking"].verdict, task.advice) == ("violated", ())


@pytest.mark.parametrize("failure", ["return None", "raise IndexError"])
def test_failing_on_an_extra_board_costs_nothing(graded, failure):
    source = changed(ONE_PASS, "    def search(", f"    if n > 20: {failure}\n    def search(")
    rules = graded("queens", "requires: [mrv, ac3], cases: [{n: 4}]", source).tasks[0].rules
    assert [finding.verdict for finding in rules.values()] == ["used", "violated"]


def test_an_lcv_may_score_by_looking_part_of_the_way(graded):
    source = changed(ONE_PASS, "        after = lambda row: {", "        near = lambda row: {")
    source = changed(source, "            rest = after(row)\n", "")
    sweep = source[source.index("            for a in rest:") : source.index("            if all(")]
    after = (
        f"        def after(row):\n            rest = near(row)\n{sweep}            return rest\n"
    )
    source = changed(source, sweep, "            rest = after(row)\n")
    source = changed(source, "        for row in sorted(", f"{after}        for row in sorted(")
    rules = graded("queens", "requires: [lcv], cases: [{n: 4}]", source).tasks[0].rules
    assert rules["lcv"].verdict == "used"


def test_a_solver_that_never_propagates_is_not_read_as_if_it_did(graded):
    source = changed(ONE_PASS, "b > a and", "False and")
    source = changed(source, "-sum(", "-(len(left[column]) > 2) * sum(")
    rules = graded("queens", "requires: [lcv], cases: [{n: 4}]", source).tasks[0].rules
    assert rules["lcv"].verdict == "violated"
