"""The RQ worker."""

from collections.abc import Callable
from typing import Any

from redis import RedisError
from rq import Queue, SimpleWorker
from rq.exceptions import StopRequested
from rq.job import Job
from rq.serializers import JSONSerializer
from rq.worker import WorkerStatus

from judge.course.queue.tickets import TIMEOUT_SECONDS


class Listener(SimpleWorker):
    """Runs the next job for each ticket, until `stopping()` or until Redis fails.

    RQ's usual worker forks for each job, which would throw away the open sandbox and the cached
    probes each time. Here jobs run in this process, and the supervisor replaces it if it dies.
    """

    def __init__(
        self, queue: Queue, run_next_job: Callable[[], object], stopping: Callable[[], bool]
    ) -> None:
        super().__init__(
            [queue], connection=queue.connection, serializer=JSONSerializer, worker_ttl=60
        )
        self._run_next_job = run_next_job
        self._stopping = stopping

    @property
    def dequeue_timeout(self) -> int:
        return 1

    @property
    def connection_timeout(self) -> int:
        return TIMEOUT_SECONDS

    def execute_job(self, job: Job, queue: Queue) -> None:
        # RQ would call whatever function the ticket names. A worker is root on its host, so
        # being able to write to Redis must not be enough for that.
        queue.intermediate_queue.remove(job.id)
        self.connection.delete(job.key)
        self.set_state(WorkerStatus.BUSY)
        self._run_next_job()

    def heartbeat(self, *args: Any, **kwargs: Any) -> None:
        """RQ calls this before each wait for a ticket. Left to itself it would sit out an outage
        of Redis, with pauses of up to a minute."""
        if self._stopping():
            raise StopRequested
        try:
            super().heartbeat(*args, **kwargs)
        except RedisError as error:
            raise StopRequested from error

    def run_maintenance_tasks(self) -> None:
        """The reconciler does this, without calling a function that Redis names."""

    def subscribe(self) -> None:
        """No commands are taken from Redis."""

    def _install_signal_handlers(self) -> None:
        """The worker has its own, which need no Redis."""
