"""Solvers that share a symptom for different reasons must each get a hint that is true of them."""

from dataclasses import replace

import pytest

from judge.core.terms import Language
from judge.grading.hints import fit_hints
from judge.reports.summary import distinct_advice, fixes

ONE = "requires: [backtracking], cases: [{n: 4}, {n: 6}, {n: 5, hidden: true}]"
EVERY = "goal: all, cases: [{n: 6}]"
SEARCH = """
import copy
from judge_trace import trace

def safe(rows, row):
    return all(r != row and abs(r - row) != len(rows) - c for c, r in enumerate(rows))

def place(n, rows):
    if len(rows) == n:
        yield rows
        return
    for row in range(n):
        trace(len(rows), row)
        if safe(rows, row):
            yield from place(n, copy.deepcopy(rows) + [row])
"""
RIGHT = SEARCH + "def solve(n): return next(place(n, []), None)\n"


@pytest.mark.parametrize(("returned", "words"), [("[]", "an empty assignment"), ("None", "None")])
def test_a_solution_that_is_found_and_lost_is_told_first_and_alone(graded, returned, words):
    source = SEARCH + f"def solve(n):\n    next(place(n, []), None)\n    return {returned}"
    result = graded("queens", ONE, source)
    [fix] = fixes(result.for_student())
    assert (fix.title.code, fix.hint.code) == ("summary.not_returned", "audit.not_returned_hint")
    assert f"Your search found a placement, but your function returned {words}." in fix.message
    assert {case.hint for case in result.tasks[0].cases} == {fix.hint}
    assert distinct_advice(result) == []  # Its deepcopy costs no points.


def test_a_search_that_does_give_up_is_not_told_that_it_found_a_solution(graded):
    source = RIGHT.replace("+ [row])\n", "+ [row])\n            break\n")
    titles = [fix.title.code for fix in fixes(graded("queens", ONE, source).for_student())]
    assert titles == ["summary.gives_up"]


@pytest.mark.parametrize(
    ("answer", "hint"),
    [
        ("[]", "hint_none_listed"),
        ("found[:1]", "hint_only_first"),
        ("found[:3]", "hint_missing"),
        ("found + found", "hint_repeated"),
        ("[found[0]] * 4", "hint_same_object"),
        ("[[]] * 4", "hint_same_object"),
    ],
)
def test_the_hint_on_a_list_follows_what_it_holds(graded, answer, hint):
    source = SEARCH + f"def solve(n):\n    found = list(place(n, []))\n    return {answer}"
    assert graded("queens", EVERY, source).tasks[0].cases[0].hint.code == f"answers.{hint}"


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ("while True: pass", "stopped"),
        ("while True: trace(0, 0)", "stopped_many"),
        ("trace(0, 0)\n    while True: pass", "stopped_few"),
    ],
)
def test_the_hint_on_a_time_limit_follows_the_tries(graded, body, hint):
    source = f"from judge_trace import trace\ndef solve(n):\n    {body}"
    [task] = graded("queens", "cases: [{n: 4}], limits: {cpu_seconds: 0.05}", source).tasks
    assert task.cases[0].hint.code == f"grading.time_hint_{hint}"


def test_a_solver_that_passes_its_cases_is_not_told_to_mend_them(graded):
    task = "requires: [backtracking], cases: [{n: 1}]"
    [fix] = fixes(graded("queens", task, "def solve(n): return {1: [0]}[n]"))
    assert fix.hint.code == "hints.only_probes_fail"


@pytest.mark.parametrize("language", [Language.GO, Language.CPP, Language.JAVA])
def test_a_compiled_solver_hears_nothing_of_python(graded, language):
    [task] = graded("queens", ONE, "def solve(n): return None if n == 4 else [0] * n").tasks
    untraced = graded("queens", ONE, "def solve(n): return [0] * n").tasks[0]
    task = replace(task, rules=untraced.rules)
    assert "import trace" in task.rules["backtracking"].hint
    task = fit_hints(task, language)
    told = " ".join(f"{t.message} {t.hint}" for t in (*task.cases, *task.rules.values()))
    assert "trace(column, row)" in told
    assert not any(word in told for word in ("Python", "import trace", "None"))


def test_a_helper_is_called_idle_only_if_no_such_helper_is_called(graded):
    task = "requires: [mrv], cases: [{n: 4}]"
    idle = RIGHT + "def old_mrv(): pass\n"
    assert [each.name for each in graded("queens", task, idle).tasks[0].advice] == ["idle_mrv"]
    called = idle.replace("    for row", "    mrv()\n    for row") + "def mrv(): pass\n"
    assert graded("queens", task, called).tasks[0].advice == ()


def test_a_hint_that_two_fixes_share_is_given_once(graded):
    result = graded("queens", "requires: [mrv], cases: [{n: 4}]", RIGHT)
    [task] = result.tasks
    finding = replace(task.rules["mrv"], diagnosis=None, counterexample=None)
    assert task.rules["mrv"].diagnosis
    other = replace(task, name="other", rules=dict.fromkeys(task.rules, finding))
    assert [fix.hint for fix in fixes(replace(result, tasks=(task, other)))] == [finding.hint, ""]
