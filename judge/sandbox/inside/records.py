"""The lines that a solver's process sends to the judge: a word, a space and JSON."""

from __future__ import annotations

from _json import encode_basestring_ascii, make_encoder
from os import write

REQUEST = "!IIdd"
"""The header of a request: the lengths of the job and of the input, the CPU limit and the limit on
the clock."""
REPLY = "!II12pidQddQ"
"""The header of a reply: the lengths of the records and of what was printed, the limit that was
passed, the exit code, CPU seconds, peak bytes, seconds of loading, seconds asleep and the count of
printed bytes."""

PYTEST_ENTRY = "run pytest"
"""The entry of a call that runs one test: see `pytest_call.py`. No function has this name."""

READY = b"ready\n"
DONE = b"\ndone\n"
"""Ends the records of a call in a shared runtime: see `runtimes`."""
LOADED = b"\0loaded\0"
"""Printed after the import, where no supervisor sets that output aside."""

REJECTED = 2
"""The exit code of a build whose compiler found fault with the source."""
NEEDS_OWN_PROCESS = 75
"""The exit code of a shared runtime that cannot make a call safely."""
FAILED = 70
"""The exit code of a job that failed in the judge's own code."""

# The encoder behind `json`, which would bring in `re` and `enum`.
_encode = make_encoder(None, repr, encode_basestring_ascii, None, ":", ",", False, False, True)


def record(word: bytes, value: object) -> bytes:
    return b"%b %b\n" % (word, "".join(_encode(value, 0)).encode())


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[write(descriptor, data) :]
