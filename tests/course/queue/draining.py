from judge.course.queue import leases
from judge.course.queue.handlers import HANDLERS


def drain(sandbox):
    """Run every job that is due, in this thread. A job's exception reaches the test."""
    while job := leases.claim("test"):
        leases.finish(job, HANDLERS[job.kind].run(job.subject_id, sandbox))
