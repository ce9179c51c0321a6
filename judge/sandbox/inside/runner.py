"""Imports a Python submission and calls one function of it, in the solver's own process."""

from __future__ import annotations

import builtins
import marshal
import os
import random
import signal
import sys
import time
from _thread import RLock  # type: ignore[attr-defined]
from importlib import import_module
from os import _exit, getpid
from types import ModuleType

from . import crashes, limits
from .importer import Importer
from .records import LOADED, READY, record, write_all
from .tracing import Tracer
from .values import plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any, NoReturn

# Imported once, before the fork, where a submission asks for them. Importing them does nothing else.
_PRELOADED = frozenset({
    "__future__", "abc", "argparse", "array", "bisect", "collections", "contextlib", "copy", "csv",
    "dataclasses", "datetime", "decimal", "enum", "fractions", "functools", "heapq", "inspect",
    "io", "itertools", "logging", "math", "numbers", "operator", "pathlib", "pickle", "pprint",
    "queue", "statistics", "string", "textwrap", "threading", "timeit", "traceback", "typing",
    "unittest", "warnings",
})  # fmt: skip


class _Call:
    """Made before the fork, and used once in each child."""

    def __init__(self, survey: dict[str, Any], entry: str) -> None:
        self._survey, self._entry = survey, entry
        self._files = set(survey["code"])
        self._places = survey["places"].get(entry, [])
        if not self._places and len(self._files) == 1 and entry not in survey["buried"]:
            self._places = [(*self._files, 1)]  # It may make the name as it runs.
        self._importer = Importer(survey, self._places[0][0]) if self._places else None
        self._sending = RLock()
        self._tracer = Tracer(self._send)
        self._module = ModuleType("judge_trace")
        vars(self._module)["trace"] = self._tracer.trace
        self._watcher: Any = None
        self.on_start: Callable[[], None] = lambda: None
        self.last_records: Callable[[], bytes] = bytes

    def run(self, request: dict[str, Any]) -> NoReturn:
        self._pid = getpid()
        source, self._channel = os.dup(0), os.dup(1)
        os.dup2(2, 1)
        nothing, closed = os.pipe()
        os.close(closed)
        os.dup2(nothing, 0)
        os.close(nothing)
        sys.modules["judge_trace"] = self._module
        random.seed(0)
        loading = True
        try:
            write_files(self._survey["data"])
            function = self._load(request["parameters"], request["argument_count"])
            _flush()
            self._send(READY)
            loading = False
            arguments = marshal.loads(_read(source, request["input_bytes"]))
            self.on_start()
            self._tracer.start(request["max_events"], self._cut if request["cut_off"] else None)
            if request["watch"]:
                answer = self._watch(function, arguments, request)
            else:
                answer = plain(function(*arguments))
            self.end("answer", answer)
        except BaseException as error:
            sys.setrecursionlimit(2 * limits.RECURSION)
            self.end("crash", crashes.explain(error, self._files, loading))

    def _load(self, parameters: str, count: int) -> Any:
        if len(self._places) > 1:
            self.end("crash", crashes.ambiguous(self._entry, self._places))
        module = self._importer.load_entry() if self._importer else None
        if not hasattr(module, self._entry):
            self.end("crash", crashes.missing(self._entry, self._survey, parameters))
        function = getattr(module, self._entry)
        if crash := crashes.uncallable(self._entry, function, self._places[0], parameters, count):
            self.end("crash", crash)
        return function

    def _watch(self, function: Any, arguments: list[Any], request: dict[str, Any]) -> object:
        from .watch import Watcher

        self._watcher = Watcher(
            self._files, request["kind"], arguments, request["max_events"], self._cut
        )
        with self._watcher:
            return plain(function(*arguments))

    def _send(self, data: bytes) -> None:
        if getpid() == self._pid:  # Not in a process that the solver forked.
            with self._sending:
                write_all(self._channel, data)

    def _cut(self) -> NoReturn:
        self.end("cut", None)

    def interrupt(self, frame: FrameType | None, limit: str = "") -> NoReturn:
        self.end("crash", {"limit": limit, "frames": crashes.stack(frame, self._files)})

    def end(self, word: str, value: object) -> NoReturn:
        """Exits and does not raise, so that no `except:` of the solver can go on."""
        try:
            sys.settrace(None)
            sys.setprofile(None)
            sys.setrecursionlimit(max(sys.getrecursionlimit(), limits.RECURSION) + 100)
            with self._sending:
                watched = record("watched", self._watcher.report()) if self._watcher else b""
                # The line break ends a record that a signal has cut short.
                last = self._tracer.rest() + watched + self.last_records() + record(word, value)
                self._send(b"\n" + last)
                _flush()
        finally:
            _exit(0)


_calls: dict[str, _Call] = {}


def prepare(survey: dict[str, Any], request: dict[str, Any]) -> Callable[[], None]:
    entry = request["entry"]
    if entry not in _calls:
        for name in _PRELOADED.intersection(name.split(".")[0] for name in survey["imports"]):
            import_module(name)
        _furnish()
        _calls[entry] = _Call(survey, entry)
    if request["watch"]:
        import_module(".watch", __package__)
    call = _calls[entry]

    def run() -> None:
        signal.signal(signal.SIGXCPU, lambda _number, frame: call.interrupt(frame))
        call.run(request)

    return run


def run_unsupervised(survey: dict[str, Any], request: dict[str, Any]) -> None:
    """With no supervisor, the main thread times the solver's thread."""
    import threading

    _furnish()
    call = _Call(survey, request["entry"])
    cpu_clock, wall_clock, sleep = time.process_time, time.perf_counter, time.sleep
    allowance, cpu_start, wall_start = limits.IMPORT_CPU_SECONDS, cpu_clock(), wall_clock()

    def start() -> None:
        nonlocal allowance, cpu_start, wall_start
        cpu_start, wall_start, allowance = cpu_clock(), wall_clock(), request["cpu_seconds"]
        write_all(2, LOADED)

    def spent() -> float:
        if sys.platform == "win32":
            # Its CPU clock moves in steps of 16 ms.
            return min(wall_clock() - wall_start, cpu_clock() - cpu_start + 0.016)
        return cpu_clock() - cpu_start

    call.on_start, call.last_records = start, lambda: record("seconds", spent())
    threading.stack_size(limits.STACK_BYTES)
    solver = threading.Thread(target=call.run, args=(request,))
    solver.start()
    while solver.is_alive():
        sleep(0.05)
        waited = wall_clock() - wall_start > limits.unsupervised_seconds(allowance)
        if spent() > allowance or waited:
            frame = sys._current_frames().get(solver.ident or 0)
            call.interrupt(frame, "asleep" if waited else "cpu")


def _furnish() -> None:
    """What `site`, which is not imported, would have provided; and room to recurse."""
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    sys.argv[:] = ["solver.py"]
    sys.setrecursionlimit(limits.RECURSION)


def write_files(files: dict[str, bytes]) -> None:
    for path, data in files.items():
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(path, "wb") as file:
            file.write(data)


def _read(descriptor: int, count: int) -> bytes:
    data = b""
    while len(data) < count:
        data += os.read(descriptor, count - len(data)) or _exit(1)
    return data


def _flush() -> None:
    for stream in (sys.stdout, sys.__stdout__, sys.stderr):
        try:
            stream.flush()  # type: ignore[union-attr]
        except Exception:
            continue  # The solver closed or replaced it.
