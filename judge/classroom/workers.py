"""Grades a class in parallel, and tries again where the judge, not the student, failed.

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

from judge.classroom.grading import Graded, NotGraded, RunSettings, StudentGrader
from judge.classroom.students import Student
from judge.core.errors import ProblemError
from judge.core.locales import current_locale, set_default_locale
from judge.core.messages import Message

ATTEMPTS = 3
_STOP_SECONDS = 30


def grade_all(
    settings: RunSettings, students: Sequence[Student], jobs: int
) -> Generator[Graded | NotGraded, None, None]:
    """One outcome for each student, as they come. Close it to stop the workers."""
    waiting = deque(students)
    failures: Counter[str] = Counter()
    jobs = min(jobs, len(students))
    with closing(
        _in_workers(settings, waiting, jobs) if jobs > 1 else _here(settings, waiting)
    ) as outcomes:
        for outcome in outcomes:
            failures[outcome.student.name] += isinstance(outcome, NotGraded)
            if isinstance(outcome, NotGraded) and failures[outcome.student.name] < ATTEMPTS:
                # Going last gives a passing fault the time to pass.
                waiting.append(outcome.student)
            else:
                yield outcome


def _here(
    settings: RunSettings, waiting: deque[Student]
) -> Generator[Graded | NotGraded, None, None]:
    with closing(StudentGrader(settings)) as grader:
        while waiting:
            yield grader.grade(waiting.popleft())


def _in_workers(
    settings: RunSettings, waiting: deque[Student], jobs: int
) -> Generator[Graded | NotGraded, None, None]:
    workers: list[_Worker] = []
    try:
        while waiting or any(worker.student for worker in workers):
            workers = [worker for worker in workers if not worker.pipe.closed]
            while waiting and len(workers) < jobs:
                workers.append(_Worker(settings))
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
    def __init__(self, settings: RunSettings) -> None:
        # Spawning works on every system, and a worker inherits no other's pipes or sandbox.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, current_locale()))
        self.student: Student | None = None
        # Inherited, so that Ctrl-C does not break into a worker that is still importing.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            with theirs:
                self.process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
        with suppress(OSError):
            self.pipe.send(settings)

    def give(self, student: Student) -> None:
        self.student = student
        with suppress(OSError):  # A dead worker shows as such in `take`.
            self.pipe.send(student)

    def take(self) -> Graded | NotGraded:
        student, self.student = self.student, None
        assert student
        try:
            outcome: Graded | NotGraded | ProblemError = self.pipe.recv()
        except (EOFError, OSError):
            self.pipe.close()
            self.process.join(_STOP_SECONDS)
            cause = Message("classroom.worker_died", exit_code=str(self.process.exitcode))
            return NotGraded(student, cause)
        if isinstance(outcome, ProblemError):
            raise outcome
        return outcome

    def stop(self) -> None:
        self.pipe.close()
        if self.student:
            self.process.terminate()


def _serve(pipe: Connection, locale: str) -> None:
    set_default_locale(locale)
    # Ctrl-C reaches the parent too, which sends one SIGTERM: a second signal would cut short
    # the removal of the sandbox.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _unwind)
    with (
        suppress(EOFError, ConnectionError, KeyboardInterrupt),
        closing(StudentGrader(pipe.recv())) as grader,
    ):
        while True:
            try:
                pipe.send(grader.grade(pipe.recv()))
            except ProblemError as error:
                pipe.send(error)


def _unwind(_signal: int, _frame: FrameType | None) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt
