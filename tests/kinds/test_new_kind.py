import pytest

from judge import grade, open_sandbox
from judge.grading.result import Result
from judge.handout.handout import handout
from judge.intake.submission import submission_from_files
from judge.kinds import KINDS
from judge.problems.loading import problem_from_files
from judge.reports.html import render_report
from tests.kinds.latin import Latin

PROBLEM = f"""
title: Latin squares
kind: latin
tasks:
  - name: solve
    points: 10
    requires: [backtracking, mrv]
    cases: [{{choices: {[[0], [1], *[[0, 1, 2, 3]] * 14]}}}]
"""
SOLVER = """
from judge_trace import trace

def solve(choices, chosen={}):
    taken = lambda cell: {d for c, d in chosen.items() if c[0] == cell[0] or c[1] == cell[1]}
    left = {c: [d for d in choices[c] if d not in taken(c)] for c in choices if c not in chosen}
    if not left:
        return chosen
    cell = min(left, key=lambda c: len(left[c]))
    for digit in left[cell]:
        trace(cell, digit)
        if answer := solve(choices, {**chosen, cell: digit}):
            return answer
"""


@pytest.fixture
def problem(monkeypatch):
    monkeypatch.setitem(KINDS, "latin", Latin())
    return problem_from_files("latin", {"problem.yaml": PROBLEM.encode()})


def graded(problem, source):
    with open_sandbox("none") as sandbox:
        result = grade(problem, submission_from_files({"s.py": source.encode()}), sandbox)
    return Result.from_json(result.to_json())


def test_a_kind_in_one_module_is_graded_audited_and_drawn(problem):
    assert graded(problem, SOLVER).score == 10
    result = graded(problem, SOLVER.replace(", key=lambda c: len(left[c])", ""))
    mrv = result.tasks[0].rules["mrv"]
    assert (mrv.verdict, mrv.diagnosis.name) == ("violated", "domains_never_shrink")
    html = render_report(result)
    assert html.count('<svg data-view="graph"') >= 2, "the counterexample and the replay"
    assert 'class="ring better"' in html


def test_it_has_a_handout_whose_practice_problem_loads(problem):
    files = handout(problem)
    assert b"def solve(choices):" in files["solver.py"]
    practice = problem_from_files("practice", {"problem.yaml": files["practice/problem.yaml"]})
    assert practice.tasks[0].cases[0].source == problem.tasks[0].cases[0].source
