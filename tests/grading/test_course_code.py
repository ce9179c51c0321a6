"""Whole gradings with an adapter or a pytest file, and what their readers are shown."""

import json

import pytest

from judge import grade
from judge.authoring.course_code import check_course_code
from judge.authoring.gradescope.results import gradescope_results
from judge.core.errors import ProblemError
from judge.core.messages import placeholders
from judge.core.terms import Language
from judge.grading.hints import _ADAPTED
from judge.grading.review import ReviewKind, review_reasons
from judge.handout.handout import handout
from judge.intake.submission import submission_from_files
from judge.reports.html import render_report
from tests.authoring.problems import problem

HOOKS = """
    title: Hooks
    kind: queens
    files: [hooks.py]
    tasks:
      - {name: solve, points: 10, cases: [{name: four, n: 4}]}
"""
SKELETON = "def search(pick, n):\n    return [pick(row) + 0 for row in range(n)]\n"
COURSE = {
    "adapter.py": "import base, hooks\nsolve = lambda n: base.search(hooks.pick, n)",
    "support/base.py": SKELETON,
}
PICK = "def pick(row):\n    return [1, 3, 0, 2][row]\n"

TESTED = "title: T\nkind: queens\ntasks:\n- {name: unit, points: 6, tests: test_lab.py}"
TESTS = """\
import unittest
import pytest
from lab import double

# The zebra's stripes.
STRIPES = 7731


@pytest.fixture
def two():
    return 2


def test_fixture(two):
    assert double(two) == 4


@pytest.mark.parametrize("n", [2, 3])
def test_many(n):
    assert double(n) == 2 * n, f"wrong for {n}"


def test_crash():
    double(0)


class Older(unittest.TestCase):
    def test_right(self):
        self.assertEqual(double(2), 4)

    def test_wrong(self):
        self.assertEqual(double(1), 2)


@pytest.mark.hidden
def test_zebra():
    assert double(STRIPES) == 2 * STRIPES
"""
SQUARES = "def double(n):\n    print('got', n)\n    return n * n * n // n\n"


def graded(sandbox, problem, files):
    submission = submission_from_files({name: text.encode() for name, text in files.items()})
    return grade(problem, submission, sandbox)


@pytest.mark.parametrize(
    ("files", "score", "review"),
    [
        ({"Li_123_HOOKS-2.py": PICK, "base (1).py": "def search(*_): 1 / 0"}, 10, None),
        ({"lab3.py": PICK, "plot.py": "def draw(): return 1"}, 10, None),
        ({"hooks.py": "def choose(row): return 0"}, 0, None),
        ({"hooks.py": "def pick(row): return None"}, 0, ReviewKind.ADAPTER),
        ({"base.py": SKELETON + PICK}, 0, ReviewKind.UNREADABLE),
        ({"a.py": PICK, "b.py": PICK + "x = 1"}, 0, ReviewKind.UNREADABLE),
    ],
)
def test_a_slip_is_mended_blamed_or_left_to_a_person(sandbox, files, score, review):
    result = graded(sandbox, problem(HOOKS, COURSE), files)
    assert result.score == score
    assert [reason.kind for reason in review_reasons(result)] == ([review] if review else [])
    assert all(note in gradescope_results(result)["output"] for note in result.notes)


def test_an_adapted_hint_needs_no_value_that_the_usual_one_lacks():
    for usual, adapted in _ADAPTED.items():
        assert set(placeholders(adapted)) <= set(placeholders(usual)), adapted


def test_only_a_full_marks_sample_vouches_for_the_courses_code():
    for own, code in [
        (problem(HOOKS, COURSE), "adapter.no_sample"),
        (problem(TESTED, {"test_lab.py": TESTS}), "pytest.no_sample"),
    ]:
        assert next(check_course_code(own)).message.code == code


def test_each_test_is_a_case_and_a_hidden_one_is_shown_nowhere(sandbox):
    own = problem(TESTED, {"test_lab.py": TESTS})
    result = graded(sandbox, own, {"lab.py": SQUARES, "conftest.py": "raise SystemExit"})
    cases = {case.name: case for case in result.tasks[0].cases}
    assert {name: case.verdict for name, case in cases.items()} == {
        "test_fixture": "accepted",
        "test_many": "wrong_answer",
        "test_crash": "runtime_error",
        "Older::test_right": "accepted",
        "Older::test_wrong": "wrong_answer",
        "hidden-1": "wrong_answer",
    }
    assert (result.score, review_reasons(result)) == (2, [])
    assert cases["test_many"].message == "test_many failed: wrong for 3"
    assert cases["Older::test_wrong"].message == "Older::test_wrong failed: 1 != 2"
    assert cases["test_crash"].message.startswith("lab.py, line 3: ZeroDivisionError")
    assert cases["hidden-1"].output == "got 7731\n"

    files = b"".join(handout(own, Language.PYTHON).values()).decode()
    assert "def test_many" in files
    for shown in (
        files,
        render_report(result.for_student()),
        json.dumps(gradescope_results(result)),
    ):
        assert "zebra" not in shown and "7731" not in shown


def test_a_test_that_cannot_run_is_no_silent_zero(sandbox):
    tests = "import lab\ndef test_typo(): assert lba.double(1)\ndef test_fixture(absent): pass"
    result = graded(sandbox, problem(TESTED, {"test_lab.py": tests}), {"lab.py": SQUARES})
    assert all(case.crash.in_course_code for case in result.tasks[0].cases)
    assert [reason.kind for reason in review_reasons(result)] == [ReviewKind.ADAPTER]


def test_a_missing_function_is_the_students_fault_without_pytests_words(sandbox):
    own = problem(TESTED, {"test_lab.py": "from lab import double\ndef test_it(): pass"})
    [case] = graded(sandbox, own, {"lab.py": "def duble(n): return n"}).tasks[0].cases
    assert "lab.py does not define double" in case.message
    assert (case.output, case.crash.in_course_code) == ("", False)


@pytest.mark.parametrize(
    ("tests", "code"),
    [
        ("x = 1", "pytest.count"),
        ("def test_a(:", "pytest.unreadable"),
        ("secret = pytest.mark.hidden\n@secret\ndef test_a(): pass", "pytest.stray_mark"),
    ],
)
def test_a_flawed_test_file_is_refused(tests, code):
    with pytest.raises(ProblemError) as raised:
        problem(TESTED, {"test_lab.py": tests})
    assert [flaw.message.code for flaw in raised.value.flaws] == [code]
