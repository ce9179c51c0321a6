"""A grader for backtracking coursework that proves which heuristics a search used.

The names in `__all__` are the whole Python interface. Every submodule is private.
"""

import importlib
from typing import TYPE_CHECKING, Any

from judge.core.errors import JudgeError, ProblemError, SubmissionError

if TYPE_CHECKING:
    from judge.grading.grader import grade
    from judge.intake.submission import read_submission
    from judge.problems.loading import load_problem
    from judge.sandbox.choose import open_sandbox

__all__ = [
    "JudgeError",
    "ProblemError",
    "SubmissionError",
    "grade",
    "load_problem",
    "open_sandbox",
    "read_submission",
]

# Imported on first use, so that a command loads only what it needs.
_HOMES = {
    "grade": "judge.grading.grader",
    "load_problem": "judge.problems.loading",
    "open_sandbox": "judge.sandbox.choose",
    "read_submission": "judge.intake.submission",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'judge' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
