from textwrap import dedent

import pytest

from judge.audit.findings import Advice
from judge.core.terms import Rule, Step
from judge.grading.result import Source
from judge.reports.html import render_body
from judge.reports.summary import first_fix
from tests.reports.results import MAP_REPLAY, mrv_violation, result, task, wrong


def graded(code, rule, file="solver.py", **fields):
    """The try is on the line that ends in `# try`."""
    lines = dedent(code).splitlines()
    (line,) = (n for n, text in enumerate(lines, 1) if text.endswith("# try"))
    rules = {rule: mrv_violation(file=file, line=line)}
    return result(task(rules=rules, **fields), sources=(Source(file, dedent(code)),))


def pointed(code, rule, **fields):
    pointer = first_fix(graded(code, rule, **fields)).pointer
    return dedent(code).splitlines()[pointer.line - 1].strip(), pointer.label.code


HELPERS = """
    def pick(left):
        if not left:
            return None
        chosen = max(left, key=size)
        return chosen

    def run_ac3(left): pass

    def search(left):
        cell = pick(left)
        row, column = cell
        digits = list(left[cell])
        digits.sort(key=rarity)
        for digit in digits:
            trace((row, column), digit)  # try
"""
LOOP = """
    class Solver:
        def choose(self):
            best = None
            for name in self.free:
                if best is None or self.worse(name, best):
                    best = name
            return best

        def solve(self):
            def step():
                name = self.choose()
                for value in self.domains[name]:
                    self.assignment[name] = value  # try
"""


@pytest.mark.parametrize(
    ("code", "rule", "line", "label"),
    [
        (HELPERS, Rule.MRV, "chosen = max(left, key=size)", "chooses_variable"),
        (HELPERS, Rule.LCV, "digits.sort(key=rarity)", "chooses_value"),
        (HELPERS, Rule.AC3, "def run_ac3(left): pass", "named_after"),
        (LOOP, Rule.DEGREE, "for name in self.free:", "chooses_variable"),
        (LOOP, Rule.LCV, "for value in self.domains[name]:", "chooses_value"),
    ],
)
def test_it_finds_the_line_that_chooses(code, rule, line, label):
    assert pointed(code, rule) == (line, f"summary.line_{label}")


@pytest.mark.parametrize(
    "code",
    [
        "def f(v):\n    trace(v, 1)  # try",
        "def f(a):\n    v = g()\n    if a:\n        v = h()\n    trace(v, 1)  # try",
        "def f(:\n    v = g()\n    trace(v, 1)  # try",
    ],
)
def test_where_that_cannot_be_known_it_shows_the_try(code):
    assert pointed(code, Rule.MRV) == ("trace(v, 1)  # try", "summary.line_try")


def test_swapped_arguments_are_not_followed():
    _, label = pointed(HELPERS, Rule.MRV, advice=(Advice("transposed", "Swapped."),))
    assert label == "summary.line_try"


def test_a_step_task_shows_its_function():
    line, _ = pointed(HELPERS, Rule.MRV, step=Step.SELECT_VARIABLE, entry="pick")
    assert line == "def pick(left):"


def test_a_notebook_is_quoted_by_cell_and_line():
    html = render_body(graded(HELPERS, Rule.MRV, file="lab.ipynb, cell 3"))
    assert "lab.ipynb, cell 3, line 5" in html


def test_a_wrong_answer_shows_the_search_or_else_the_function_that_was_called():
    traced = first_fix(result(task(cases=[wrong()], replay=MAP_REPLAY))).pointer
    assert (traced.line, traced.label.code) == (3, "summary.line_search")
    untraced = first_fix(result(task("solve", [wrong()]))).pointer
    assert (untraced.line, untraced.label.code) == (1, "summary.line_entry")
    assert first_fix(result(task("solve", [wrong()]), adapted=True)).pointer is None


WATCHED = """
    class Colorer:
        def select(self):
            return max(self.free, key=self.size)

        def search(self):
            region, before = self.select(), self.domains
            for color in before[region]:
                self.assignment[region] = color
                self.domains[region] = [color]
                self.prune(region)  # try
"""


def test_a_try_that_watching_noticed_late_is_followed_from_its_assignment():
    line, _ = pointed(WATCHED, Rule.MRV, watched=True)
    assert line == "return max(self.free, key=self.size)"
    line, _ = pointed(WATCHED, Rule.BACKTRACKING, watched=True)
    assert line == "self.assignment[region] = color"
