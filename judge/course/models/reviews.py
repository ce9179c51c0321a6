"""What people add to the judge's work, and the log of it."""

from django.db import models
from django.utils import timezone

from judge.core.message_json import restored
from judge.core.messages import translated
from judge.course.models.assignments import Assignment, MarkedItem
from judge.course.models.marking import RubricLine
from judge.course.models.people import Course, Member
from judge.course.models.storable import StorableEncoder
from judge.course.models.submissions import Submission
from judge.course.web.languages import _


class RuleOverride(models.Model):
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="overrides")
    task = models.TextField()
    rule = models.CharField(max_length=32)
    verdict = models.CharField(max_length=16)
    reason = models.CharField(max_length=500)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["submission", "task", "rule"], name="one_override"),
        )


class SpeedOverride(models.Model):
    """A person's decision on whether the measured time of a task counts."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="speed_overrides")
    task = models.TextField()
    counts = models.BooleanField()
    reason = models.CharField(max_length=500)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["submission", "task"], name="one_speed_override"),
        )


class Mark(models.Model):
    """It belongs to the student, so that another attempt does not lose it."""

    item = models.ForeignKey(MarkedItem, models.PROTECT, related_name="marks")
    student = models.ForeignKey(Member, models.CASCADE, related_name="marks")
    points = models.FloatField()
    reason = models.TextField(blank=True)
    """The comment for the student."""
    lines = models.ManyToManyField(RubricLine, related_name="marks")
    extra_points = models.FloatField(null=True)
    """Added to the rubric's lines. None if the points were typed, with no rubric."""
    marker = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    revision = models.PositiveIntegerField(default=0)
    """Rises when a person changes it, so that a form can tell that it is stale."""
    outdated = models.BooleanField(default=False)
    """The student has since attached another file. The mark stands, but staff are to look again."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=["item", "student"], name="one_mark"),)


class Comment(models.Model):
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="comments")
    author = models.ForeignKey(Member, models.PROTECT, related_name="+")
    file = models.TextField(blank=True)
    line = models.PositiveIntegerField(null=True)
    """None for a comment on the whole submission."""
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)


class ReviewRequest(models.Model):
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="requests")
    asker = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    """None stands for whoever handed in the submission."""
    message = models.TextField()
    asked_at = models.DateTimeField(default=timezone.now)
    answer = models.TextField(blank=True)
    answered_at = models.DateTimeField(null=True)


class CopyScan(models.Model):
    """The latest search for copies in an assignment."""

    assignment = models.OneToOneField(Assignment, models.CASCADE)
    running = models.BooleanField(default=True)
    started_at = models.DateTimeField(default=timezone.now)
    fault = models.TextField(blank=True)


class CopyFlag(models.Model):
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="copy_flags")
    other = models.ForeignKey(Submission, models.CASCADE, null=True, related_name="+")
    known = models.TextField(blank=True)
    """Where there is no `other`: the public solution that it matches."""
    share = models.FloatField()


class LogEntry(models.Model):
    class Kind(models.TextChoices):
        GRADE = "grade", _("Grades")
        REFUSAL = "refusal", _("Refused uploads")
        ASSIGNMENT = "assignment", _("Assignments")
        PEOPLE = "people", _("People")
        GROUP = "group", _("Groups")

    course = models.ForeignKey(Course, models.CASCADE, related_name="log")
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=16, choices=Kind)
    actor = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    """None for what the judge does by itself."""
    assignment = models.ForeignKey(Assignment, models.SET_NULL, null=True, related_name="+")
    student = models.ForeignKey(Member, models.PROTECT, null=True, related_name="+")
    submission = models.ForeignKey(Submission, models.PROTECT, null=True, related_name="+")
    what = models.TextField()
    """In English."""
    coded = models.JSONField(null=True, encoder=StorableEncoder)
    """The same as a stored message. Entries of 0.1.0 have none."""
    reason = models.TextField(blank=True)

    @property
    def message(self) -> str:
        return self.what if self.coded is None else translated(restored(self.coded))
