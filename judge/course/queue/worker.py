"""A grading process: one open sandbox, one job at a time.

The same loop serves `judge serve` and `judge worker`. It learns of new jobs by tickets from RQ.
Without Redis, or while Redis is down, it polls the database.
"""

import faulthandler
import logging
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, connection
from django.db.models.functions import Now
from redis import RedisError

from judge.core.errors import JudgeError
from judge.core.garbage import collect_seldom
from judge.core.messages import Message
from judge.core.terms import Language
from judge.course import disks
from judge.course.queue import database, leases, tickets
from judge.course.queue.database import UNAVAILABLE, one_line, retry_through_outage
from judge.course.queue.handlers import HANDLERS
from judge.course.queue.listener import Listener
from judge.course.queue.models import Job, State, Worker
from judge.course.queue.reconciler import Reconciler
from judge.course.queue.services import ServiceRunner
from judge.course.queue.signals import FINISH, STOP_NOW, TIME_UP
from judge.course.queue.time_limit import Interrupted, TimeLimit
from judge.sandbox.choose import open_sandbox
from judge.sandbox.languages.declaration import SELF_TEST
from judge.sandbox.protocol import Call, Program, Sandbox

log = logging.getLogger(__name__)

STOP_GRACE_SECONDS = 20
_SPARE_SECONDS = 30 * 60
"""A job may take this much longer than its own budget. So only one that hangs is interrupted."""
_BEAT_SECONDS = 3
_STALL_SECONDS = 45
_POLL_SECONDS = 0.05
"""Short, since a student who has pressed "Try it" waits it out."""


class Grader:
    """Run it on the main thread. SIGTERM lets the running job finish; SIGQUIT hands it back."""

    def __init__(self, name: str, sandbox_name: str) -> None:
        self._name = name
        self._sandbox_name = sandbox_name
        self._sandbox: Sandbox | None = None
        self._trouble: str = Message("operations.starting")
        self._job: Job | None = None
        self._cause = ""
        """Why the try at `_job` failed, while it is not yet known whose fault that was."""
        self._outage_seen = False
        """Whether the worker has had trouble of its own since that try."""
        self._stopping = False
        self._services = ServiceRunner(name, lambda: self._stopping)
        self._fits_database = False
        self._ended = threading.Event()
        self._time_limit = TimeLimit(until=self._ended)

    def work(self) -> None:
        signal.signal(FINISH, lambda *_: self._stop_within(STOP_GRACE_SECONDS))
        signal.signal(STOP_NOW, lambda *_: self._stop_within(0))
        collect_seldom()
        database.limit_idle_transactions()
        url = tickets.redis_url()
        reconciler = Reconciler(
            self._name,
            tickets.connect(url) if url else None,
            uses_docker=lambda: self._sandbox_name == "docker",
        )
        heartbeat = self._repeat(self._heartbeat)
        self._repeat(reconciler.reconcile)
        self._repeat(self._run_services)
        while not self._stopping:
            try:
                with self._ready():
                    self._serve(url)
            except (JudgeError, *UNAVAILABLE) as error:
                self._wait_out_trouble(one_line(error))
        self._ended.set()
        heartbeat.join()
        self._leave()

    @contextmanager
    def _ready(self) -> Iterator[None]:
        """Test the disks, the database and a new sandbox, before taking any job."""
        connection.close()
        disks.require_room_to_grade()
        self._fits_database = False
        database.require_this_release()
        self._fits_database = True
        with open_sandbox(self._sandbox_name, owner=self._name) as sandbox:
            _test_sandbox(sandbox)
            # If all was well since a try failed, the job itself was the cause.
            self._end_try(leases.hand_back if self._outage_seen else leases.fail)
            self._outage_seen = False
            # A process that replaces a dead one has its name, and need not wait for its lease.
            leases.take_back(leases.sandbox_jobs().filter(state=State.RUNNING, worker=self._name))
            if self._trouble:
                log.info("Ready, with the %s sandbox.", sandbox.name)
            # `auto` must not settle for a weaker sandbox when this one has an outage.
            self._sandbox_name = sandbox.name
            self._sandbox, self._trouble = sandbox, ""
            try:
                self._report()
                yield
            finally:
                self._sandbox = None

    def _wait_out_trouble(self, trouble: str) -> None:
        if trouble != self._trouble:
            log.error("Cannot grade, and will keep trying. %s", trouble)
        self._trouble, self._outage_seen = trouble, True
        with suppress(*UNAVAILABLE):
            self._end_try(leases.hand_back)
        deadline = time.monotonic() + _BEAT_SECONDS
        while not self._stopping and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)

    def _serve(self, redis_url: str) -> None:
        """Run jobs until the worker must stop, or until a try fails."""
        warned = False
        while not self._must_pause():
            if redis_url:
                try:
                    listener = Listener(
                        tickets.connect(redis_url), self._run_next_job, self._must_pause
                    )
                    warned = False
                    listener.work(logging_level="CRITICAL")
                except RedisError as error:
                    if not warned:
                        log.warning("Taking jobs from the database until Redis is back. %s", error)
                    warned = True
            deadline = time.monotonic() + _BEAT_SECONDS
            while not self._must_pause() and time.monotonic() < deadline:
                if not self._run_next_job():
                    time.sleep(_POLL_SECONDS)

    def _must_pause(self) -> bool:
        return self._stopping or self._job is not None

    def _run_next_job(self) -> bool:
        """Run the next job, if there is one. A try that fails leaves its job in `_job`."""
        assert self._sandbox is not None
        sandbox = self._sandbox
        try:
            self._job = job = leases.claim(self._name)
        except UNAVAILABLE:
            connection.close()
            return False
        if job is None:
            return False
        handler, limit = HANDLERS[job.kind], float(_SPARE_SECONDS)
        try:
            with self._time_limit.of(limit):
                limit += retry_through_outage(lambda: handler.budget_seconds(job.subject_id))
            with self._time_limit.of(limit):
                disks.require_room_to_grade()
                outcome = retry_through_outage(lambda: handler.run(job.subject_id, sandbox))
                # A disk that filled up meanwhile may have spoiled the outcome.
                disks.require_room_to_grade()
                retry_through_outage(lambda: leases.finish(job, outcome))
            self._job = None
        except Interrupted:
            overdue = Message("operations.job_overdue", minutes=limit / 60)
            self._cause = "" if self._stopping else overdue
        except JudgeError as error:
            self._cause = str(error)
        except Exception as error:
            log.exception("%s: crashed", job)
            self._cause = f"{type(error).__name__}: {error}"
        return True

    def _run_services(self) -> None:
        if self._fits_database:
            self._services.run_due_jobs()

    def _end_try(self, how: Callable[[Job, str], None]) -> None:
        if self._job is not None:
            how(self._job, self._cause)
            self._job, self._cause = None, ""

    def _leave(self) -> None:
        faulthandler.cancel_dump_traceback_later()
        # Python drops its handlers as it exits, and a late signal would then kill the process.
        for number in (FINISH, STOP_NOW, TIME_UP):
            signal.signal(number, signal.SIG_IGN)
        connection.close()
        # If this fails, the lease runs out and another worker does the same.
        with suppress(DatabaseError, *UNAVAILABLE):
            self._end_try(leases.hand_back)
            if job := self._services.job:
                leases.hand_back(job)
            Worker.objects.filter(name=self._name).delete()
        log.info("Stopped.")

    def _stop_within(self, seconds: float) -> None:
        self._stopping = True
        self._time_limit.end_within(seconds)

    def _repeat(self, step: Callable[[], None]) -> threading.Thread:
        def loop() -> None:
            while True:
                try:
                    step()
                except Exception as error:
                    connection.close()
                    # While there is trouble, the main thread has said what it is.
                    if not self._trouble:
                        log.warning("%s: %s", type(error).__name__, one_line(error))
                if self._ended.wait(_BEAT_SECONDS):
                    return

        thread = threading.Thread(target=loop, daemon=True)
        thread.start()
        return thread

    def _heartbeat(self) -> None:
        # A process that hangs, say on a dead connection, ends itself and is replaced.
        faulthandler.dump_traceback_later(_STALL_SECONDS, exit=True)
        self._report()
        for job in filter(None, (self._job, self._services.job)):
            leases.renew(job)

    def _report(self) -> None:
        sandbox = "" if self._trouble else self._sandbox_name
        Worker.objects.bulk_create(
            [Worker(name=self._name, seen_at=Now(), sandbox=sandbox, trouble=self._trouble)],
            update_conflicts=True,
            unique_fields=("name",),
            update_fields=("seen_at", "sandbox", "trouble"),
        )


def _test_sandbox(sandbox: Sandbox) -> None:
    program = Program(Language.PYTHON, {"solver.py": b"def solve(n):\n    return [0]\n"})
    call = Call("solve", SELF_TEST, [1], cpu_seconds=2, memory_mb=256)
    with sandbox.open(program, call.memory_mb) as session:
        run = session.run(call)
    if run.answer != [0]:
        raise JudgeError(Message("operations.sandbox_fails_test", status=run.status))
