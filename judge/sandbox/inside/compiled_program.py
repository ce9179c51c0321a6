"""Runs a compiled program as a child of the call's process. See `declaration.WholeProgram`."""

from __future__ import annotations

import json
import os
import re
import subprocess
import time
from contextlib import suppress

from .programs import OWN_FOLDER, Program, read_file
from .runner import write_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

    from .tracing import Tracer

_SIGXCPU = 24
_LAST_WORDS_SECONDS = 0.2
_WINDOWS_CRASHES = 0xC0000000


class CompiledProgram(Program):
    def __init__(
        self,
        binary: bytes,
        course: dict[str, Any],
        tracer: Tracer,
        end: Callable[[bytes, object], NoReturn],
    ) -> None:
        self._binary, self._course, self._tracer, self._end = binary, course, tracer, end
        self._crash = re.compile(course["crash_pattern"].encode() or b"(?!)")
        self._process: subprocess.Popen[bytes] | None = None
        self._seconds = self._started = 0.0

    def prepare(self) -> None:
        self._path = os.path.abspath(f"{OWN_FOLDER}/solver.exe")
        self._records = os.path.abspath(f"{OWN_FOLDER}/records")
        write_files({self._path: self._binary})
        os.chmod(self._path, 0o700)

    def run(self, arguments: list[str], main: str | None) -> int:
        write_files({self._records: b""})
        self._started = time.perf_counter()
        self._process = self._start(arguments, *self._tracer.room())
        code = self._process.wait()
        ending = self._collect()
        if b"cut" in ending:
            self._end(b"cut", None)
        if b"crash" in ending:
            self._end(b"crash", ending[b"crash"])
        said = read_file(f"{OWN_FOLDER}/2") if code else b""
        if not 0 <= code < _WINDOWS_CRASHES or self._crash.search(said):
            self._end(b"crash", {"exit_code": code})
        return code

    def _start(
        self, arguments: list[str], max_events: int, cut_off: bool
    ) -> subprocess.Popen[bytes]:
        settings = {
            "JUDGE_RECORDS": self._records,
            "JUDGE_MAX_EVENTS": str(max_events),
            "JUDGE_CUT_OFF": str(int(cut_off)),
        }
        command = [word.replace("{program}", self._path) for word in self._course["command"]]
        environment = {**os.environ, **self._course["environment"], **settings}
        return subprocess.Popen([*command, *arguments], env=environment)

    def stop(self) -> None:
        if process := self._process:
            # Not through `process`, whose lock the interrupted `wait` holds.
            with suppress(OSError):
                os.kill(process.pid, _SIGXCPU)
                deadline = time.monotonic() + _LAST_WORDS_SECONDS
                while b"\ntries " not in read_file(self._records) and time.monotonic() < deadline:
                    time.sleep(0.01)
                os.kill(process.pid, 9)
            self._collect()

    def seconds(self) -> float:
        return self._seconds + (time.perf_counter() - self._started if self._process else 0.0)

    def _collect(self) -> dict[bytes, Any]:
        """Pass the program's tries on to the tracer, and give its other records."""
        seconds, self._process = time.perf_counter() - self._started, None
        events, others = [], {}
        for line in read_file(self._records).split(b"\n")[:-1]:
            word, _, body = line.partition(b" ")
            with suppress(ValueError):
                others[word] = json.loads(body.decode(errors="replace"))
                events += others.pop(b"trace", ())
        self._seconds += others.get(b"seconds", seconds)
        # A program that ended without counting its tries may have made more than it recorded.
        self._tracer.add_recorded(events, others.get(b"tries", len(events) + bool(events)))
        return others
