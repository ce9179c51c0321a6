"""Python. Its runner is in `judge.sandbox.inside`."""

import marshal

from judge.core.terms import Kind
from judge.sandbox.languages.declaration import Build, Declaration

PARAMETERS = {Kind.COLORING: "neighbors, colors", Kind.QUEENS: "n"}

_SELF_TEST = b"""\
from judge_trace import trace

def first(n):
    trace(0, n)
    return [n]
"""

PYTHON = Declaration(
    title="Python",
    build=lambda program, _kind, _kit: Build(program.files),
    # Unlike JSON, this keeps each name one object, as it is in a student's own tests.
    encode=lambda call: marshal.dumps((call.max_events, call.cut_off, list(call.arguments)), 4),
    signature=lambda entry, kind, _goal: f"def {entry}({PARAMETERS[kind]}):",
    self_test={"solver.py": _SELF_TEST},
)
