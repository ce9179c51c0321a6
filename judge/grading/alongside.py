"""Audits a finished task while the sandbox, which needs another core, runs the next ones."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context

from judge.grading.result import TaskResult

Start = Callable[[Callable[[], TaskResult]], Future[TaskResult]]

_SWITCH_SECONDS = 0.0002
"""Each call waits this long for its turn in Python. The default is as long as a whole call."""


@contextmanager
def alongside() -> Iterator[Start]:
    thread, usual = ThreadPoolExecutor(1, "audit"), sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        yield lambda work: thread.submit(copy_context().run, work)
    finally:
        sys.setswitchinterval(usual)
        # After an interruption, nobody waits for what has not begun.
        thread.shutdown(wait=False, cancel_futures=True)
