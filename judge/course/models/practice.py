"""What a student tries without handing it in."""

from datetime import datetime, timedelta

from django.db import models
from django.utils import timezone

from judge.course.models.assignments import Assignment, ProblemVersion
from judge.course.models.people import Member


class PracticeRun(models.Model):
    """No grade reads this table. A row holds its own files, so deleting it leaves nothing."""

    KEPT_FOR = timedelta(days=7)

    class State(models.TextChoices):
        QUEUED = "queued"
        GRADED = "graded"
        FAULT = "fault"

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="practice_runs")
    student = models.ForeignKey(Member, models.CASCADE, related_name="practice_runs")
    version = models.ForeignKey(ProblemVersion, models.CASCADE, related_name="+")
    received_at = models.DateTimeField(default=timezone.now, db_index=True)
    checksum = models.CharField(max_length=64)
    request_key = models.CharField(max_length=100, blank=True)
    language = models.CharField(max_length=16)
    archive = models.BinaryField()
    """The program, as a zip."""
    intake_notes = models.TextField(blank=True)
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED)
    result = models.BinaryField(null=True)
    """The Result as compressed JSON. It was made without hidden cases or the secret seed."""

    @property
    def expires_at(self) -> datetime:
        return self.received_at + self.KEPT_FOR
