import re

import pytest

from judge.authoring.consistency import check_entries, check_handout
from judge.authoring.fairness import check_fairness
from judge.authoring.outcome import ProblemWarning, SampleScore, Verification
from judge.authoring.verify import verify
from judge.core.errors import Flaw
from judge.grading.author_code import with_sandbox
from judge.kinds import KINDS
from judge.problems.loading import bundled_problems, load_problem
from judge.sandbox.choose import open_sandbox
from tests.authoring.commands import judge
from tests.authoring.problems import problem, town, write

FLAWED = """\
title: Everything at once
kind: coloring
tasks:
  - name: typed
    points: 5
    requires: [backtraking]
    cases: [{map: australia, colors: 3}]
  - name: torn
    points: 5
    requires: [mrv, fixed_order]
    cases: [{map: broken.yaml, colors: 3}]
  - name: solve
    points: 5
    limits: {cpu_seconds: 0.2}
    cases:
      - {map: australia, colors: 3}
      - {random_map: {regions: 200, solvable: false}, colors: 3}
samples:
  - {path: gives_up.py, full_marks: true}
  - {path: notes.pdf}
"""
FLAWED_FILES = {
    "broken.yaml": "A: [B]\nB: [B]\n",
    "gives_up.py": "def solve(neighbors, colors): pass",
    "notes.pdf": "%PDF",
    "statement.md": b"\xef\xbb\xbf# Title\n\xb5\n",
}


@pytest.fixture(scope="module")
def sandbox():
    with open_sandbox("none") as sandbox:
        yield sandbox


def test_every_fault_is_reported_in_one_pass(tmp_path):
    ran = judge("verify", write(tmp_path, FLAWED, FLAWED_FILES), "--sandbox", "none")
    assert ran.returncode == 2
    faults = dict(re.findall(r"^(\S+:\d+): (.*)", ran.stdout, re.MULTILINE))
    expected = {
        "broken.yaml:2": "B borders itself",
        "problem.yaml:6": "Did you mean 'backtracking'?",
        "problem.yaml:10": "contradict",
        "problem.yaml:17": "cannot settle",
        "problem.yaml:19": "expected full marks",
        "problem.yaml:20": "notes.pdf is not a solver",
        "statement.md:2": "cannot be read as UTF-8",
    }
    assert list(faults) == list(expected)
    for place, words in expected.items():
        assert words in faults[place]


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_a_new_problem_verifies_at_once(tmp_path, kind):
    judge("new", kind, tmp_path)
    ran = judge("verify", tmp_path, "--sandbox", "none")
    assert ran.returncode == 0, ran.stdout
    assert "warning" not in ran.stdout and "near miss" in ran.stdout


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled_problems())
def test_a_bundled_problem_is_fair(name, sandbox):
    """Their samples and their probes have tests of their own."""
    bundled = with_sandbox(load_problem(name), sandbox)
    found = [*check_handout(bundled), *check_fairness(bundled, 0, lambda _activity: None)]
    assert [finding for finding in found if isinstance(finding, Flaw)] == []
    assert len(found) == sum(len(task.cases) for task in bundled.tasks)


def test_an_entry_may_have_the_name_of_a_function_of_the_reference(sandbox):
    task = "{name: mrv, points: 3, requires: [backtracking], cases: [{n: 4}]}"
    found = verify(problem(f"{{title: Q, kind: queens, tasks: [{task}]}}"), sandbox)
    assert found.samples == (SampleScore("the reference", 3, 3, as_expected=True),)
    assert found.power["mrv"] and not found.flaws
    assert Verification.from_json(found.to_json()) == found


def test_verifying_ends_at_its_deadline_with_what_it_has_found(sandbox):
    found = verify(town({"statement.md": "# No function"}), sandbox, longest_seconds=-1)
    assert ["was stopped" in flaw.message for flaw in found.flaws] == [True]
    assert [flaw.file for flaw in found.warnings] == ["statement.md"]


def test_a_task_that_giving_up_passes(sandbox):
    own = problem("{title: Q, kind: queens, tasks: [{name: q, points: 1, cases: [{n: 3}]}]}")
    found = verify(own, sandbox)
    assert not found.flaws
    assert ["giving up passes" in flaw.message for flaw in found.warnings] == [True]


@pytest.mark.parametrize(
    ("second", "clash"),
    [
        ("goal: all", "the goals one and all"),
        ("requires: [mrv]", "both fixed_order and mrv"),
        ("requires: [lcv]", None),
    ],
)
def test_tasks_that_share_an_entry(second, clash):
    task = "entry: solve, points: 1, cases: [{n: 4}]"
    tasks = f"{{name: a, requires: [fixed_order], {task}}}, {{name: b, {second}, {task}}}"
    found = list(check_entries(problem(f"{{title: Q, kind: queens, tasks: [{tasks}]}}")))
    assert [(task.name, clash in flaw.message) for task, flaw in found] == [("b", True)] * bool(
        clash
    )


def test_a_handout_that_has_gone_stale():
    own = {
        "statement.md": "![](https://example.org/map.png)",
        "starter/old.py": "def colour(): ...",
    }
    assert [(type(doubt), doubt.message) for doubt in check_handout(town(own))] == [
        (ProblemWarning, "The statement never names the function solve."),
        (ProblemWarning, "The picture https://example.org/map.png will not be shown."),
        (ProblemWarning, "The python starter lacks the function solve."),
    ]
    assert not list(check_handout(town()))
