"""Hand-ins that need the sandbox to show what becomes of them."""

import pytest

from judge.core.terms import Language
from judge.grading.grader import grade
from judge.grading.result import Source
from judge.grading.review import ReviewKind, review_reasons
from judge.grading.source_advice import CallGraph
from judge.handout.handout import handout
from judge.intake.submission import submission_from_files
from judge.problems.loading import problem_from_files
from judge.sandbox.python_version import OWN_PYTHON, python_in
from tests.intake.hand_ins import OTHER_WORK, WORK
from tests.sandbox.backends import opened
from tests.sandbox.solvers import run_once

PROBLEM = """
kind: queens
title: Four
tasks:
  - {name: one, entry: solve, points: 10, cases: [{n: 4}]}
"""
READS_A_FILE = """package main
import "os"
func solve(n int) []int { data, _ := os.ReadFile("rows.txt"); return []int{len(data)} }
"""


@pytest.fixture(scope="module")
def sandbox():
    with opened("none") as sandbox:
        yield sandbox


def problem():
    return problem_from_files("four", {"problem.yaml": PROBLEM.encode()})


def test_two_equal_candidates_go_to_a_person(sandbox):
    result = grade(problem(), submission_from_files({"a.py": WORK, "b.py": OTHER_WORK}), sandbox)
    [reason] = review_reasons(result)
    assert reason.kind is ReviewKind.UNREADABLE
    assert reason.message.values["files"] == ["a.py", "b.py"]


@pytest.mark.parametrize(
    ("call", "told"), [("Pool().map(search, [n])", True), ("search(n)", False)]
)
def test_tries_in_another_process_are_explained(call, told):
    source = Source("a.py", f"def search(n): trace(0, n)\ndef solve(n): return {call}")
    assert any(CallGraph([source]).other_processes("solve")) is told


def test_a_compiled_program_finds_the_data_beside_it(sandbox):
    files = {"src/a.go": READS_A_FILE.encode(), "src/rows.txt": b"123", "notes.txt": b""}
    found = submission_from_files(files).files
    assert run_once(sandbox, found, language=Language.GO).answer == [3]


def test_the_handout_names_the_python_of_the_sandbox(sandbox):
    assert python_in(sandbox) == OWN_PYTHON
    files = handout(problem(), python="3.99")
    assert all(b"Python 3.99" in files[name] for name in ("statement.md", "solver.py"))
