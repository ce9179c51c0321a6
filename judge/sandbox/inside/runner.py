"""Imports a Python submission and calls one function of it, in the solver's own process."""

from __future__ import annotations

import builtins
import marshal
import os
import sys
import time
from _signal import signal
from _thread import RLock
from importlib import import_module
from os import _exit, getpid
from sys import setrecursionlimit
from types import ModuleType

from . import cells, crashes, limits, packages
from .importer import Importer
from .records import LOADED, PYTEST_ENTRY, READY, record, write_all
from .tracing import Tracer
from .values import plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any, NoReturn

_SIGXCPU = 24
# Imported once, before the fork, if a submission asks for them. Importing them does nothing else.
_PRELOADED = frozenset({
    "__future__", "abc", "argparse", "array", "bisect", "collections", "contextlib", "copy", "csv",
    "dataclasses", "datetime", "decimal", "enum", "fractions", "functools", "heapq", "inspect",
    "io", "itertools", "json", "logging", "math", "numbers", "operator", "pathlib", "pickle",
    "pprint", "queue", "random", "re", "statistics", "string", "textwrap", "threading", "timeit",
    "traceback", "typing", "unittest", "warnings",
})  # fmt: skip


class SolverCall:
    """Made before the fork, and used once in each child."""

    def __init__(self, survey: dict[str, Any], job: dict[str, Any]) -> None:
        self.job = job
        if job["watch"]:
            survey = {**survey, "code": {**survey["code"], **survey["watchable"]}}
        survey = _with_notebooks(survey, job["entry"])
        self._survey, self._entry = survey, job["entry"]
        self._files = set(survey["code"])
        self._places = survey["places"].get(self._entry, [])
        modules = [path for path in self._files if not cells.notebook_of(path)]
        if not self._places and len(modules) == 1 and self._entry not in survey["buried"]:
            self._places = [(modules[0], 1)]  # It may make the name as it runs.
        self._sending = RLock()
        self._tracer = Tracer(self._send, self._sending)
        self._watcher: Any = None
        self._profiler: Any = None
        self.on_start: Callable[[], None] | None = None
        self.last_records: Callable[[], bytes] = bytes
        _add_precompiled(survey["imports"], self._tracer.trace, job["random_seed"])
        if survey["missing"]:
            import_module(".missing_modules", __package__).defer_failures(survey["missing"])
        if job["watch"]:
            self._watcher = import_module(".watch", __package__).Watcher(survey)
        if job["count_lines"] or job["sample"]:
            import_module(".profiling", __package__)
        self._new_recorder: Callable[..., Any] = lambda: None
        if job["domains"]:
            self._new_recorder = import_module(".domains", __package__).DomainRecorder
        self._importer = Importer(survey, self._places[0][0]) if self._places else None

    def run_forked(self) -> None:
        signal(_SIGXCPU, lambda _number, frame: self.interrupt(frame))
        self.run()

    def run(self) -> NoReturn:
        self._pid = getpid()
        source, self._channel = os.dup(0), os.dup(1)
        os.dup2(2, 1)
        nothing, closed = os.pipe()
        os.dup2(nothing, 0)
        os.close(closed)
        os.close(nothing)
        loading = True
        try:
            write_files(self._survey["data"])
            profiler = self._new_profiler()
            function = self._load()
            flush_streams()
            self._send(READY)
            loading = False
            max_events, cut_off, arguments, watch = marshal.loads(_read(source))
            if self.on_start:
                self.on_start()
            self._tracer.start(max_events, self._cut if cut_off else None, self._new_recorder())
            if profiler:
                self._profiler = profiler
                profiler.start()
            if self._watcher:
                self._watcher.start(self._files, watch, max_events, self._cut)
            answer = self._answer(function, arguments)
            if in_place := [arguments[index] for index in self.job["in_place"]]:
                changed = plain(in_place, limits.ANSWER_DEPTH + 1, tagged=self.job["exact_types"])
                self._send(record(b"changed", changed))
            self.end(b"answer", answer)
        except BaseException as error:
            setrecursionlimit(sys.getrecursionlimit() + 100)
            self.end(b"crash", self._explain(error, loading))

    def _new_profiler(self) -> Any:
        if not (most := self.job["count_lines"]) and not self.job["sample"]:
            return None
        from .profiling import LineCounter, Sampler

        return LineCounter(self._files, most, self._cut) if most else Sampler(self._files)

    def _explain(self, error: BaseException, loading: bool) -> crashes.Crash:
        return crashes.explain(error, self._files, loading)

    def program_seconds(self) -> float:
        """The time of a program that it runs in another process."""
        return 0.0

    def _last_output(self) -> None:
        flush_streams()

    def _load(self) -> Any:
        entry, parameters = self._entry, self.job["parameters"]
        if len(self._places) > 1:
            self.end(b"crash", crashes.ambiguous(entry, self._places))
        module = self._importer.load_entry() if self._importer else None
        if not hasattr(module, entry):
            if cause := crashes.undefined.get(entry) or crashes.undefined.get("*"):
                raise cause
            self.end(b"crash", crashes.missing(entry, self._survey, parameters))
        function, count = getattr(module, entry), self.job["argument_count"]
        if crash := crashes.uncallable(entry, function, self._places[0], parameters, count):
            self.end(b"crash", crash)
        return function

    def _answer(self, function: Any, arguments: list[Any]) -> object:
        return plain(function(*arguments), tagged=self.job["exact_types"])

    def _send(self, data: bytes) -> None:
        if getpid() == self._pid:  # Not in a process that the solver forked.
            with self._sending:
                write_all(self._channel, data)

    def _cut(self) -> NoReturn:
        self.end(b"cut", None)

    def interrupt(self, frame: FrameType | None, limit: str = "") -> NoReturn:
        self.end(b"crash", {"limit": limit, "frames": crashes.stack(frame, self._files)})

    def end(self, word: bytes, value: object) -> NoReturn:
        """Exits and does not raise, so that no `except:` of the solver can go on."""
        try:
            if getpid() == self._pid:
                setrecursionlimit(sys.getrecursionlimit() + 100)
                self._sending.acquire()
                # The line break ends a record that a signal has cut short.
                last = b"\n" + self._tracer.rest() + self.last_records()
                if self._watcher:
                    last += record(b"watched", self._watcher.report())
                if self._profiler:
                    self._profiler.finish()
                    last += record(b"profile", self._profiler.report())
                self._send(last + record(word, value))
            self._last_output()
        finally:
            _exit(0)


_prepared: SolverCall | None = None


def _new_call(survey: dict[str, Any], job: dict[str, Any]) -> SolverCall:
    if job["entry"] == PYTEST_ENTRY:
        from .pytest_call import PytestCall

        return PytestCall(survey, job)
    if job["course"]:
        from .adapted import AdaptedCall

        return AdaptedCall(survey, job)
    return SolverCall(survey, job)


def prepare(survey: dict[str, Any], job: dict[str, Any]) -> Callable[[], None]:
    global _prepared
    if not _prepared or _prepared.job != job:
        _prepared = _new_call(survey, job)
    return _prepared.run_forked


def run_unsupervised(survey: dict[str, Any], job: dict[str, Any]) -> None:
    """With no supervisor, the main thread times the solver's thread."""
    import threading

    call = _new_call(survey, job)
    process_time, wall_clock, sleep = time.process_time, time.perf_counter, time.sleep

    def cpu_clock() -> float:
        return process_time() + call.program_seconds()

    allowance, cpu_start, wall_start = limits.IMPORT_CPU_SECONDS, cpu_clock(), wall_clock()

    def start() -> None:
        nonlocal allowance, cpu_start, wall_start
        write_all(2, LOADED)
        cpu_start, wall_start, allowance = cpu_clock(), wall_clock(), job["cpu_seconds"]

    def spent() -> float:
        if sys.platform == "win32":
            # Its CPU clock moves in steps of 16 ms.
            return min(wall_clock() - wall_start, cpu_clock() - cpu_start + 0.016)
        return cpu_clock() - cpu_start

    call.on_start, call.last_records = start, lambda: record(b"seconds", spent())
    threading.stack_size(limits.STACK_BYTES)
    solver = threading.Thread(target=call.run)
    solver.start()
    while solver.is_alive():
        sleep(0.05)
        waited = wall_clock() - wall_start > limits.unsupervised_seconds(allowance)
        if spent() > allowance or waited:
            frame = sys._current_frames().get(solver.ident or 0)
            call.interrupt(frame, "asleep" if waited else "cpu")


def _with_notebooks(survey: dict[str, Any], entry: str) -> dict[str, Any]:
    """Which statements of a notebook run depends on the function that is called."""
    code = dict(survey["code"])
    for path in code:
        if path.endswith(cells.SUFFIX):
            notebook = import_module(".notebook", __package__)
            code[path] = notebook.Notebook(code[path], entry, survey["used"])
    return {**survey, "code": code}


def _add_precompiled(imports: list[str], trace: object, random_seed: int) -> None:
    """Make this interpreter what a solver expects, but repeatable."""
    wanted = _PRELOADED.intersection(name.split(".")[0] for name in imports)
    for name in wanted:
        import_module(name)
    if "random" in sys.modules:
        _fix_seeds(sys.modules["random"], random_seed)
    packages.fix_numpy_seeds(random_seed)
    sys.modules["judge_trace"] = ModuleType("judge_trace")
    vars(sys.modules["judge_trace"])["trace"] = trace
    vars(builtins).update(exit=sys.exit, quit=sys.exit)  # `site` would have added these.
    sys.argv[:] = ["solver.py"]
    setrecursionlimit(limits.RECURSION)
    # Under a limit of a million, endless recursion would show only as a lack of time or memory.
    vars(sys)["setrecursionlimit"] = lambda depth: setrecursionlimit(min(depth, limits.RECURSION))


def _fix_seeds(random: Any, first: int) -> None:
    """A generator that is given no seed gets the next number, in place of a random one."""
    seed = getattr(random.Random.seed, "real", random.Random.seed)
    numbers = iter(range(first, 2**31))

    def counted_seed(self: object, a: object = None, version: int = 2) -> None:
        seed(self, next(numbers) if a is None else a, version)

    vars(counted_seed)["real"] = seed
    random.Random.seed = counted_seed
    random.seed = random.random.__self__.seed
    random.seed()


def write_files(files: dict[str, bytes]) -> None:
    for path, data in files.items():
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(path, "wb") as file:
            file.write(data)


def _read(descriptor: int) -> bytes:
    data = b""
    while more := os.read(descriptor, 1 << 16):
        data += more
    return data


def flush_streams() -> None:
    for stream in (sys.stdout, sys.__stdout__, sys.stderr):
        try:
            stream.flush()  # type: ignore[union-attr]
        except Exception:
            continue  # The solver closed or replaced it.
