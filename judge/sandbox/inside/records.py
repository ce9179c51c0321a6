"""The lines that a solver's process sends to the judge: a word, a space and JSON."""

from __future__ import annotations

from json import JSONEncoder
from os import write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

READY = b"ready\n"
LOADED = b"\0loaded\0"
"""Printed after the import, where no supervisor sets that output aside."""

REJECTED = 2
"""The exit code of a build whose compiler found fault with the source."""
FAILED = 70
"""The exit code of a job that failed in the judge's own code."""

_encode = JSONEncoder(separators=(",", ":"), check_circular=False).encode


def record(word: str, value: object) -> bytes:
    return f"{word} {_encode(value)}\n".encode()


def command_line(request: dict[str, Any]) -> list[str]:
    """The arguments of a compiled solver."""
    return [request["entry"], str(request["max_events"]), str(int(request["cut_off"]))]


def write_all(descriptor: int, data: bytes) -> None:
    unsent = memoryview(data)
    while unsent:
        unsent = unsent[write(descriptor, unsent) :]
