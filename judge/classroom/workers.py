"""Marks a class in parallel, and tries again where the judge, not the student, failed.

A stock process pool gives up every job when one worker dies, and cannot say which job killed it.
"""

import multiprocessing
import signal
import time
from collections import Counter, deque
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from multiprocessing.connection import Connection, wait
from types import FrameType

from judge.classroom.marking import Failed, Job, Marked, Marker
from judge.classroom.students import Student
from judge.core.errors import ProblemError

ATTEMPTS = 3
_STOP_SECONDS = 30


def mark_all(
    job: Job, students: Sequence[Student], jobs: int
) -> Generator[Marked | Failed, None, None]:
    """One outcome for each student, as they come. Close it to stop the workers."""
    waiting = deque(students)
    failures: Counter[str] = Counter()
    jobs = min(jobs, len(students))
    with closing(_in_workers(job, waiting, jobs) if jobs > 1 else _here(job, waiting)) as outcomes:
        for outcome in outcomes:
            failures[outcome.student.name] += isinstance(outcome, Failed)
            if isinstance(outcome, Failed) and failures[outcome.student.name] < ATTEMPTS:
                # Going last gives a passing fault the time to pass.
                waiting.append(outcome.student)
            else:
                yield outcome


def _here(job: Job, waiting: deque[Student]) -> Generator[Marked | Failed, None, None]:
    with closing(Marker(job)) as marker:
        while waiting:
            yield marker.mark(waiting.popleft())


def _in_workers(
    job: Job, waiting: deque[Student], jobs: int
) -> Generator[Marked | Failed, None, None]:
    workers: list[_Worker] = []
    try:
        while waiting or any(worker.student for worker in workers):
            workers = [worker for worker in workers if not worker.pipe.closed]
            while waiting and len(workers) < jobs:
                workers.append(_Worker(job))
            for worker in workers:
                if waiting and not worker.student:
                    worker.give(waiting.popleft())
            ready = wait([worker.pipe for worker in workers if worker.student])
            yield from (worker.take() for worker in workers if worker.pipe in ready)
    finally:
        for worker in workers:
            worker.stop()
        deadline = time.monotonic() + _STOP_SECONDS
        for worker in workers:
            worker.process.join(max(0, deadline - time.monotonic()))
            worker.process.kill()


class _Worker:
    def __init__(self, job: Job) -> None:
        # Spawning works on every system, and a worker inherits no other's pipes or sandbox.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,))
        self.student: Student | None = None
        # Inherited, so that Ctrl-C does not break into a worker that is still importing.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            with theirs:
                self.process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
        with suppress(OSError):
            self.pipe.send(job)

    def give(self, student: Student) -> None:
        self.student = student
        with suppress(OSError):  # A dead worker shows as such in `take`.
            self.pipe.send(student)

    def take(self) -> Marked | Failed:
        student, self.student = self.student, None
        assert student
        try:
            outcome: Marked | Failed | ProblemError = self.pipe.recv()
        except (EOFError, OSError):
            self.pipe.close()
            self.process.join(_STOP_SECONDS)
            return Failed(student, f"A worker died (exit code {self.process.exitcode}).")
        if isinstance(outcome, ProblemError):
            raise outcome
        return outcome

    def stop(self) -> None:
        self.pipe.close()
        if self.student:
            self.process.terminate()


def _serve(pipe: Connection) -> None:
    # Ctrl-C reaches the parent too, which sends one SIGTERM: a second signal would cut short
    # the removal of the sandbox.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _unwind)
    with (
        suppress(EOFError, ConnectionError, KeyboardInterrupt),
        closing(Marker(pipe.recv())) as marker,
    ):
        while True:
            try:
                pipe.send(marker.mark(pipe.recv()))
            except ProblemError as error:
                pipe.send(error)


def _unwind(_signal: int, _frame: FrameType | None) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt
