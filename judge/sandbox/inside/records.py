"""The lines that a solver's process sends to the judge: a word, a space and JSON."""

from __future__ import annotations

from json import JSONEncoder
from os import write

READY = b"ready\n"

_encode = JSONEncoder(separators=(",", ":"), check_circular=False).encode


def record(word: str, value: object) -> bytes:
    return f"{word} {_encode(value)}\n".encode()


def write_all(descriptor: int, data: bytes) -> None:
    unsent = memoryview(data)
    while unsent:
        unsent = unsent[write(descriptor, unsent) :]
