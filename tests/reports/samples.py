"""Real gradings, one of each kind of report."""

import pytest

from judge import grade, load_problem, open_sandbox
from judge.intake.submission import submission_from_files
from tests.samples import stored_result

LAB_REPORT = "problems/map-coloring/samples/lab_report.py"
ONE_FAULT = "problems/queens/samples/one_diagonal.py"
CRASH = "problems/map-coloring/samples/crash.py"
STEPS_AND_PYTEST = "examples/coloring-class/samples/eager_revise.py"
FAULTY = [
    LAB_REPORT,
    ONE_FAULT,
    CRASH,
    STEPS_AND_PYTEST,
    "problems/sudoku/samples/nearly.py",
    pytest.param("problems/csp/samples/one_direction.py", marks=pytest.mark.slow),
    pytest.param("problems/futoshiki/samples/counts_once.py", marks=pytest.mark.slow),
]
FULL_MARKS = "problems/map-coloring/samples/no_trace.py"
SYNTAX_ERROR = "a syntax error"


def graded(sample):
    if sample != SYNTAX_ERROR:
        return stored_result(sample)
    with open_sandbox("none") as sandbox:
        submission = submission_from_files({"solver.py": b"def first(n)\n    return []\n"})
        return grade(load_problem("queens"), submission, sandbox)
