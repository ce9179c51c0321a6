"""A hint fits the cause, and a report from the sandbox is never trusted."""

import sys

import pytest

from judge.core.messages import wordings
from judge.sandbox.crashes import read_crash
from tests.sandbox.backends import opened
from tests.sandbox.solvers import HONEST, program, run_once

VERSION = f"Python {sys.version_info.major}.{sys.version_info.minor}"


@pytest.fixture(scope="module")
def sandbox():
    with opened("none") as sandbox:
        yield sandbox


# The body of `solve`, and the code of its hint. Neighbours have one symptom for different reasons.
HINTS = {
    "input()": "input_hint",
    "import pickle; pickle.loads(b'')": None,
    "solve(n)": "recursion_hint",
    "import sys; sys.setrecursionlimit(60); solve(n)": "recursion_lowered_hint",
    "raise NotImplementedError": "not_written_hint",
    "import numbers; numbers.Real.__float__(1)": None,
    "__import__('no_such_package')": "module_hint",
    "__import__('winreg')": "standard_module_hint",
    "from itertools import from_the_future": "version_hint",
    "import math; math.from_the_future": "version_hint",
    "n.from_the_future": None,
    "trace(0, 0)": "import_trace_hint",
    "trace += 1": None,
    "from judge_trace import trace; trace(0)": "call_trace_hint",
    "trace = lambda: 0; trace.__qualname__ = 'trace'; trace(0)": None,
    "open('other.txt')": "no_files_hint",
    "import os; os.mkdir('.')": None,
    "import subprocess; subprocess.run('no-such-program')": None,
}


@pytest.mark.parametrize(("body", "hint"), HINTS.items())
def test_a_hint_is_given_only_for_its_own_cause(sandbox, body, hint):
    crash = run_once(sandbox, f"def solve(n): {body}").crash
    assert (crash.hint.code if crash.hint else None) == (hint and f"crash.{hint}")
    assert crash.message.startswith("solver.py, line 1: ")


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("x = 1 ?? 2", VERSION),
        ("open('a', encoding='gbk', encoding='utf-8')", VERSION),
        (r"x = 'C:\Users'", "forward slashes"),
    ],
)
def test_a_syntax_error_says_which_python_grades(sandbox, line, hint):
    assert hint in run_once(sandbox, HONEST + line).crash.hint


def test_a_file_is_not_guessed_among_equals_and_the_hint_lists_them(sandbox):
    files = {"solver.py": "def solve(n): open('x.txt')", "a/x.txt": "", "b/x.txt": ""}
    assert "a/x.txt and b/x.txt" in run_once(sandbox, files).crash.hint


def test_tries_in_forked_processes_are_counted(sandbox):
    source = """
        import multiprocessing
        from judge_trace import trace
        def search(column):
            for row in range(1000): trace(column, row)
        def solve(n):
            trace(0, 0)
            with multiprocessing.get_context("fork").Pool(2) as pool: pool.map(search, range(n))
    """
    assert run_once(sandbox, source).tries == 4001


@pytest.mark.parametrize(
    "cause",
    [
        "Full marks!",
        ["crash.no_such_code", {}],
        ["intake.no_files", {}],
        ["crash.missing", {}],
        ["crash.missing", {"entry": {"a": 1}}],
        ["crash.recursion_hint", {"depth": "deep"}],
        ["crash.ambiguous", {"entry": "solve", "files": 3}],
    ],
)
def test_a_forged_cause_is_unknown(cause):
    crash = read_crash({"cause": cause, "hints": [cause]}, program(HONEST))
    assert (crash.message.code, crash.hint) == ("crash.unknown", "")


def test_forged_values_are_cut_short_and_can_be_stored():
    names = ["file", "files", "line", "entry", "error", "names", "version", "what", "code"]
    for key in wordings("crash"):
        cause = [f"crash.{key}", dict.fromkeys(names, "\0\ud800{x}" * 5000)]
        message = read_crash({"cause": cause}, program(HONEST)).message
        assert len(message.encode()) < 4000
        assert "\0" not in message
