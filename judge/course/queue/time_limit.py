"""Interrupts a job that runs too long, or whose worker has to stop."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from judge.course.queue.signals import TIME_UP, signal_main_thread

_POLL_SECONDS = 0.2


class Interrupted(BaseException):
    """Not an Exception, so that nothing in a job can swallow it."""


class TimeLimit:
    """Raises `Interrupted` in the main thread. A thread keeps the time: Windows has no alarm."""

    def __init__(self, until: threading.Event) -> None:
        self._job_ends: float | None = None
        self._worker_ends = math.inf
        signal.signal(TIME_UP, self._interrupt_if_overdue)
        threading.Thread(target=self._watch, args=(until,), daemon=True).start()

    @contextmanager
    def of(self, seconds: float) -> Iterator[None]:
        self._job_ends = time.monotonic() + seconds
        try:
            yield
        finally:
            self._job_ends = None

    def end_within(self, seconds: float) -> None:
        """Shorten the limit of this job and of any later one. Safe in a signal handler."""
        self._worker_ends = min(self._worker_ends, time.monotonic() + seconds)

    def _overdue(self) -> bool:
        job_ends = self._job_ends
        return job_ends is not None and time.monotonic() >= min(job_ends, self._worker_ends)

    def _watch(self, until: threading.Event) -> None:
        while not until.wait(_POLL_SECONDS):
            if self._overdue():
                signal_main_thread(TIME_UP)

    def _interrupt_if_overdue(self, *_: object) -> None:
        # Checked again, since the next job may have begun while the signal was on its way.
        if self._overdue():
            self._job_ends = None
            raise Interrupted
