"""Does jobs side by side, in processes that each keep their own sandbox open.

A stock process pool gives up every job when one worker dies, and cannot say which job killed it.
"""

import multiprocessing
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from multiprocessing.connection import Connection, wait
from types import FrameType
from typing import Generic, Protocol, TypeVar

from judge.core.errors import JudgeError, ProblemError
from judge.core.garbage import collect_seldom
from judge.core.locales import current_locale, set_default_locale
from judge.core.messages import Message

_STOP_SECONDS = 30
_MOST_BY_DEFAULT = 8

Job = TypeVar("Job")
Done = TypeVar("Done")
_Job_contra = TypeVar("_Job_contra", contravariant=True)
_Done_co = TypeVar("_Done_co", covariant=True)


class Grader(Protocol[_Job_contra, _Done_co]):
    def grade(self, job: _Job_contra, /) -> _Done_co:
        """ProblemError and JudgeError end all the work."""

    def close(self) -> None: ...


def default_count() -> int:
    return min(os.cpu_count() or 1, _MOST_BY_DEFAULT)


def side_by_side(
    new_grader: Callable[[], Grader[Job, Done]],
    waiting: deque[Job],
    count: int,
    lost: Callable[[Job, Message], Done],
) -> Generator[Done, None, None]:
    """One outcome for each job, as they come. More may join `waiting`. Close it to stop the work.

    `new_grader` is pickled. `lost` gives the outcome of a job whose process died. With a `count`
    of 1, this process does the work.
    """
    if count <= 1:
        with closing(new_grader()) as grader:
            while waiting:
                yield grader.grade(waiting.popleft())
        return
    workers: list[_Worker[Job, Done]] = []
    try:
        while waiting or any(worker.job for worker in workers):
            workers = [worker for worker in workers if not worker.pipe.closed]
            while waiting and len(workers) < count:
                workers.append(_Worker())
            # Only now, since sending may wait until the process has started.
            for worker in workers:
                if waiting and not worker.job:
                    worker.give(new_grader, waiting.popleft())
            ready = wait([worker.pipe for worker in workers if worker.job])
            yield from (worker.take(lost) for worker in workers if worker.pipe in ready)
    finally:
        for worker in workers:
            worker.stop()
        deadline = time.monotonic() + _STOP_SECONDS
        for worker in workers:
            worker.process.join(max(0, deadline - time.monotonic()))
            worker.process.kill()


class _Worker(Generic[Job, Done]):
    def __init__(self) -> None:
        # Spawning works on every system, and a worker inherits no other's pipes or sandbox.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, current_locale()))
        self.job: Job | None = None
        self._has_grader = False
        # Inherited, so that Ctrl-C does not break into a worker that is still importing.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            with theirs:
                self.process.start()
        finally:
            signal.signal(signal.SIGINT, handler)

    def give(self, new_grader: Callable[[], Grader[Job, Done]], job: Job) -> None:
        self.job = job
        with suppress(OSError):  # A dead worker shows as such in `take`.
            if not self._has_grader:
                self.pipe.send(new_grader)
                self._has_grader = True
            self.pipe.send(job)

    def take(self, lost: Callable[[Job, Message], Done]) -> Done:
        job, self.job = self.job, None
        assert job
        try:
            outcome: Done | ProblemError | JudgeError = self.pipe.recv()
        except (EOFError, OSError):
            self.pipe.close()
            self.process.join(_STOP_SECONDS)
            return lost(job, Message("classroom.worker_died", exit_code=str(self.process.exitcode)))
        if isinstance(outcome, ProblemError | JudgeError):
            raise outcome
        return outcome

    def stop(self) -> None:
        self.pipe.close()
        if self.job:
            self.process.terminate()


def _serve(pipe: Connection, locale: str) -> None:
    collect_seldom()
    set_default_locale(locale)
    # Ctrl-C reaches the parent too, which sends one SIGTERM: a second signal would cut short
    # the removal of the sandbox.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _unwind)
    with suppress(EOFError, ConnectionError, KeyboardInterrupt), closing(pipe.recv()()) as grader:
        while True:
            try:
                pipe.send(grader.grade(pipe.recv()))
            except (ProblemError, JudgeError) as error:
                pipe.send(error)


def _unwind(_signal: int, _frame: FrameType | None) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt
