"""Running the jobs that talk to other systems, on a thread beside a worker's grading.

So a mail server or a course system that hangs never holds up a submission.
"""

import logging
from collections.abc import Callable

from judge.course.queue import leases
from judge.course.queue.database import UNAVAILABLE
from judge.course.queue.handlers import PLANNERS, SERVICES, ServiceDown
from judge.course.queue.models import Job

log = logging.getLogger(__name__)


class ServiceRunner:
    def __init__(self, worker: str, stopping: Callable[[], bool] = lambda: False) -> None:
        self._worker, self._stopping = worker, stopping
        self.job: Job | None = None
        """The worker renews its lease."""

    def run_due_jobs(self) -> None:
        for plan in PLANNERS:
            plan()
        while not self._stopping() and (job := leases.claim(self._worker, SERVICES)):
            self.job = job
            try:
                SERVICES[job.kind](job.subject_id)
                leases.finish(job, "")
            except ServiceDown as error:
                leases.fail(job, str(error))
            except UNAVAILABLE:
                raise  # The lease runs out.
            except Exception as error:
                log.exception("%s: crashed", job)
                leases.fail(job, f"{type(error).__name__}: {error}")
            finally:
                self.job = None
