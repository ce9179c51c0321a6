"""Python. Its runner is in `judge.sandbox.inside`."""

import marshal
from typing import Any

from judge.sandbox.languages.declaration import Build, Declaration
from judge.sandbox.protocol import Call

_SELF_TEST = b"""\
from judge_trace import trace

def first(n):
    trace(0, n)
    return [n]
"""


def _encode(call: Call) -> bytes:
    """Unlike JSON, marshal keeps types, and each name one object, as in a student's own tests."""
    watch: Any = call.watch and {
        "variables": list(call.watch.variables),
        "values": list(call.watch.values),
        "givens": dict(call.watch.givens),
        "domains": [list(domain) for domain in call.watch.domains],
        "only": call.watch.only,
    }
    return marshal.dumps((call.max_events, call.cut_off, list(call.arguments), watch), 4)


PYTHON = Declaration(
    title="Python",
    build=lambda program, _signature, _precompiled: Build(program.files),
    encode=_encode,
    signature=lambda entry, signature: f"def {entry}({signature.parameter_list}):",
    self_test={"solver.py": _SELF_TEST},
)
