"""The lines that a solver's process sends to the judge: a word, a space and JSON."""

from __future__ import annotations

from json import JSONEncoder
from os import write

REQUEST, REPLY = "!IId", "!III"
"""The headers of the messages between the host and a supervisor, for `struct`."""

READY = b"ready\n"
LOADED = b"\0loaded\0"
"""Printed after the import, where no supervisor sets that output aside."""

REJECTED = 2
"""The exit code of a build whose compiler found fault with the source."""
FAILED = 70
"""The exit code of a job that failed in the judge's own code."""

_encode = JSONEncoder(separators=(",", ":"), check_circular=False).encode


def to_json(value: object) -> bytes:
    return _encode(value).encode()


def record(word: bytes, value: object) -> bytes:
    return b"%b %b\n" % (word, to_json(value))


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[write(descriptor, data) :]
