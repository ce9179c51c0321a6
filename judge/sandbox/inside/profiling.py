"""Notes which of the student's lines a call runs: exactly and slowly, or by samples at full speed.

Both report `[file, first line of the function, line, count]`. `grading/same_method.py` reads that.
"""

from __future__ import annotations

import _signal
import sys
import threading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from types import CodeType, FrameType
    from typing import Any

_SAMPLE_SECONDS = 1e-4
ON_STACK = 0
"""In place of a line: a sample found the function at work, or waiting for one that it called."""


class _Profiler:
    def __init__(self, files: Collection[str]) -> None:
        self._files = files
        self._functions: dict[int, tuple[CodeType, dict[int, int]]] = {}

    def _counts(self, code: CodeType) -> dict[int, int]:
        return self._functions.setdefault(id(code), (code, {}))[1]

    def report(self) -> list[list[Any]]:
        return [
            [code.co_filename, code.co_firstlineno, line, count]
            for code, counts in list(self._functions.values())
            for line, count in list(counts.items())
        ]


class LineCounter(_Profiler):
    def __init__(self, files: Collection[str], most: int, stop: Callable[[], object]) -> None:
        """`stop` must end the run. It is called after `most` lines."""
        super().__init__(files)
        self._left, self._stop = most, stop
        self._tracers: dict[int, Any] = {}

    def start(self) -> None:
        threading.settrace(self._called)
        sys.settrace(self._called)

    def finish(self) -> None:
        sys.settrace(None)

    def _called(self, frame: FrameType, event: str, argument: object) -> Any:
        code = frame.f_code
        if code.co_filename not in self._files:
            return None
        if id(code) not in self._tracers:
            self._tracers[id(code)] = self._new_tracer(self._counts(code))
        return self._tracers[id(code)](frame, event, argument)

    def _new_tracer(self, counts: dict[int, int]) -> Any:
        def tracer(frame: FrameType, _event: str, _argument: object) -> Any:
            line = frame.f_lineno or 0
            counts[line] = counts.get(line, 0) + 1
            self._left -= 1
            if not self._left:
                self._stop()
            return tracer

        return tracer


class Sampler(_Profiler):
    """Between its samples the solver runs as it does when it is timed."""

    def __init__(self, files: Collection[str]) -> None:
        """To be made before the solver is imported, so that its own alarms leave the timer be."""
        super().__init__(files)
        self._running = False
        self._set_timer = getattr(_signal, "setitimer", None)
        if threading.current_thread() is not threading.main_thread():
            self._set_timer = None  # There is no supervisor, and only the main thread gets signals.
        if self._set_timer:
            _signal.signal(_signal.SIGALRM, self._sample)
            for module in filter(None, (_signal, sys.modules.get("signal"))):
                vars(module).update(signal=_no_handler, alarm=_no_handler, setitimer=_no_handler)

    def start(self) -> None:
        self._running = True
        self._wait()

    def finish(self) -> None:
        self._running = False

    def _wait(self) -> None:
        # Set anew after each sample, so that a slow machine still gets on between two.
        if self._set_timer and self._running:
            self._set_timer(_signal.ITIMER_REAL, _SAMPLE_SECONDS)

    def _sample(self, _number: int, interrupted: FrameType | None) -> None:
        frames: dict[int, FrameType | None] = {threading.get_ident(): interrupted}
        for frame in {**sys._current_frames(), **frames}.values():
            seen: set[int] = set()
            while frame:
                code = frame.f_code
                if id(code) not in seen and code.co_filename in self._files:
                    counts = self._counts(code)
                    counts[ON_STACK] = counts.get(ON_STACK, 0) + 1
                    if not seen and (line := frame.f_lineno):
                        counts[line] = counts.get(line, 0) + 1
                    seen.add(id(code))
                frame = frame.f_back
        self._wait()


def _no_handler(*_: object) -> int:
    return 0
