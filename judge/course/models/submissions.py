"""What a student hands in, and what the judge makes of it."""

from django.db import models
from django.utils import timezone

from judge.course.models.assignments import Assignment, MarkedItem, ProblemVersion, Regrade
from judge.course.models.blobs import Blob
from judge.course.models.people import Member
from judge.course.models.storable import StorableEncoder


class Outcome(models.Model):
    """What lists need of a result, so that they never parse one."""

    score = models.FloatField(null=True)
    max_score = models.FloatField(null=True)
    review_kinds = models.TextField(blank=True)
    """Why it needs a person: each `ReviewKind` that occurs, between spaces."""
    points_in_doubt = models.FloatField(default=0)
    """The most that a person's decisions on those could add to the score."""
    verdicts = models.TextField(blank=True)
    """Each `rule:verdict` that occurs, between spaces, for filters."""
    findings = models.JSONField(default=list, encoder=StorableEncoder)
    """What went wrong, as rows of `judge.grading.insights.SolverFault`."""

    class Meta:
        abstract = True


class Submission(Outcome):
    """Its outcome is that of `grading` with the overrides of rules and speed applied."""

    class State(models.TextChoices):
        QUEUED = "queued"
        GRADED = "graded"
        FAULT = "fault"
        NO_CODE = "no_code"
        """It holds documents that came before any code, and is never graded."""

    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="submissions")
    student = models.ForeignKey(Member, models.PROTECT, related_name="submissions")
    number = models.PositiveIntegerField()
    received_at = models.DateTimeField()
    checksum = models.CharField(max_length=64)
    request_key = models.CharField(max_length=100, blank=True)
    """Chosen by the sender, so that a request sent twice is one attempt."""
    language = models.CharField(max_length=16)
    archive = models.ForeignKey(Blob, models.PROTECT, related_name="+")
    """The program that is graded, as a zip. `files` has what was handed in."""
    intake_notes = models.TextField(blank=True)
    """What the intake noted or could not read, as JSON, for the result of each grading."""
    version = models.ForeignKey(ProblemVersion, models.PROTECT, related_name="+")
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED)
    grading = models.ForeignKey("Grading", models.SET_NULL, null=True, related_name="+")
    fault = models.TextField(blank=True)
    refunded = models.BooleanField(default=False)
    """The judge once gave up on it, so it uses no attempt even if a retry grades it."""
    spared = models.BooleanField(default=False)
    """Its code could not be loaded, so it uses no attempt and displaces no earlier one."""
    score_override = models.FloatField(null=True)
    """Takes the place of the score and of the late penalty."""
    override_reason = models.CharField(max_length=500, blank=True)
    reviewed = models.BooleanField(default=False)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["assignment", "student", "number"], name="one_attempt_number"
            ),
        )


class Grading(Outcome):
    """One run of the judge on a submission, untouched by any override."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="gradings")
    version = models.ForeignKey(ProblemVersion, models.PROTECT, related_name="+")
    regrade = models.ForeignKey(Regrade, models.CASCADE, null=True, related_name="gradings")
    result = models.ForeignKey(Blob, models.PROTECT, null=True, related_name="+")
    """The full Result as JSON, hidden cases and seed included; None while a regrade waits."""
    fault = models.TextField(blank=True)
    finished_at = models.DateTimeField(null=True)


class SubmittedFile(models.Model):
    """One file exactly as it came. Submissions received by 0.1.0 have none."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="files")
    name = models.TextField()
    size_bytes = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64)
    content = models.ForeignKey(Blob, models.PROTECT, related_name="+")
    received_at = models.DateTimeField()

    class Meta:
        ordering = ("id",)


class Attachment(models.Model):
    """A student's file for a hand-marked item. It may have come inside a submitted archive."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="attachments")
    item = models.ForeignKey(MarkedItem, models.PROTECT, related_name="attachments")
    name = models.CharField(max_length=255)
    size_bytes = models.PositiveIntegerField()
    content = models.ForeignKey(Blob, models.PROTECT, related_name="+")
    received_at = models.DateTimeField(default=timezone.now)
