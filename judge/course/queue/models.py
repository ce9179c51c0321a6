"""Jobs, their faults and the workers. Times come from the database's clock, not from a host's."""

from datetime import timedelta

from django.db import models
from django.db.models.functions import Now

LEASE = timedelta(seconds=20)
"""A worker that is silent for this long is presumed dead, and loses its job."""


class State(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> "JobQuerySet":
        return self.filter(state__in=(State.WAITING, State.RUNNING))

    def waiting(self) -> "JobQuerySet":
        """In the order in which they will run."""
        return self.filter(state=State.WAITING).order_by("background", "turn", "id")

    def due(self) -> "JobQuerySet":
        return self.waiting().filter(due_at__lte=Now())

    def abandoned(self) -> "JobQuerySet":
        return self.filter(state=State.RUNNING, due_at__lte=Now())


class Job(models.Model):
    kind = models.CharField(max_length=40)
    subject_id = models.BigIntegerField()
    label = models.TextField(help_text="Names the subject in logs and on the status page.")
    link = models.TextField(blank=True)
    scope = models.CharField(max_length=100, blank=True, help_text="Whose staff may see it.")

    owner = models.CharField(max_length=100, help_text="Owners take turns.")
    background = models.BooleanField(default=False)
    turn = models.BigIntegerField()

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    queued_at = models.DateTimeField(db_default=Now())
    due_at = models.DateTimeField(
        db_default=Now(), help_text="Waiting: when it may start. Running: when its lease ends."
    )
    finished_at = models.DateTimeField(null=True)
    token = models.UUIDField(null=True, help_text="Only the try that holds it may end the job.")
    worker = models.CharField(max_length=100, blank=True)
    failures = models.PositiveSmallIntegerField(default=0)
    cause = models.TextField(blank=True, help_text="Why the last try failed.")

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("kind", "subject_id"), name="one_job_a_subject"),
        )
        indexes = (
            models.Index(fields=("state", "background", "turn", "id"), name="job_order"),
            models.Index(fields=("owner", "background", "turn"), name="job_owner_turn"),
            models.Index(fields=("finished_at",), name="job_finished"),
        )

    def __str__(self) -> str:
        return f"{self.label} (job {self.pk})"


class Fault(models.Model):
    """One try that ended without an outcome."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="faults")
    at = models.DateTimeField(db_default=Now())
    worker = models.CharField(max_length=100)
    cause = models.TextField()


class WorkerQuerySet(models.QuerySet["Worker"]):
    def alive(self) -> "WorkerQuerySet":
        return self.filter(seen_at__gt=Now() - LEASE)

    def silent(self) -> "WorkerQuerySet":
        return self.filter(seen_at__lte=Now() - LEASE)


class Worker(models.Model):
    """A grading process. Its name also labels its containers."""

    name = models.CharField(max_length=100, primary_key=True)
    seen_at = models.DateTimeField(db_default=Now())
    sandbox = models.CharField(max_length=20, blank=True, help_text="Empty while it has none.")
    trouble = models.TextField(blank=True, help_text="Why it has no sandbox.")

    objects = WorkerQuerySet.as_manager()
