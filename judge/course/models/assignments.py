"""What an instructor posts."""

import secrets
import uuid

from django.db import models
from django.utils import timezone

from judge.course.models.blobs import Blob
from judge.course.models.people import Course, Member
from judge.course.models.storable import StorableEncoder
from judge.course.web.languages import _


def secret_seed() -> int:
    # Within what JSON readers hold exactly, and far beyond trying them all.
    return secrets.randbits(53)


class Assignment(models.Model):
    class Counts(models.TextChoices):
        BEST = "best", _("The best attempt")
        LAST = "last", _("The last attempt")

    class Release(models.TextChoices):
        AT_CLOSE = "close", _("Once it has closed for everyone, extensions included")
        NEVER = "never", _("Not until I change this")
        NOW = "now", _("At once")

    course = models.ForeignKey(Course, models.CASCADE, related_name="assignments")
    title = models.CharField(max_length=150)
    notes = models.TextField(blank=True)
    seed = models.BigIntegerField(default=secret_seed)
    version = models.ForeignKey("ProblemVersion", models.SET_NULL, null=True, related_name="+")
    """What new submissions are graded against; None until a version has passed its check."""
    published = models.BooleanField(default=False)
    opens_at = models.DateTimeField()
    due_at = models.DateTimeField()
    closes_at = models.DateTimeField()
    late_percent_per_day = models.PositiveSmallIntegerField(default=0)
    attempt_limit = models.PositiveSmallIntegerField(null=True, blank=True)
    counts = models.CharField(max_length=8, choices=Counts, default=Counts.BEST)
    release = models.CharField(max_length=8, choices=Release, default=Release.AT_CLOSE)
    holds_marks = models.BooleanField(default=False)
    """Students see no hand mark, and no grade includes one for them."""
    allows_practice = models.BooleanField(default=True)
    spares_unloadable = models.BooleanField(default=True)
    """Code that cannot be loaded uses no attempt."""
    group_size = models.PositiveSmallIntegerField(default=1)
    students_form_groups = models.BooleanField(default=True)
    key = models.UUIDField(default=uuid.uuid4)
    """Its copy in a later term has the same, so that a copied link in a course system finds it."""
    compared_with = models.ManyToManyField("self", symmetrical=False, related_name="+")
    """Assignments of earlier terms, in whose work to look for copies too."""

    @property
    def has_groups(self) -> bool:
        """Without it there is no group, share or adjustment, so nothing needs to look for one."""
        return self.group_size > 1

    @property
    def is_visible(self) -> bool:
        """Students can see it."""
        return self.published and self.version_id is not None and self.opens_at <= timezone.now()


class ProblemVersion(models.Model):
    """A problem as it was posted. Its files and choices never change."""

    class State(models.TextChoices):
        CHECKING = "checking"
        SOUND = "sound"
        FLAWED = "flawed"
        FAULT = "fault"

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=150)
    archive = models.ForeignKey(Blob, models.PROTECT, related_name="+")
    choices = models.JSONField(null=True)
    """`{task: [points, [rule, ...]]}`, or None for the problem as its author wrote it."""
    max_score = models.FloatField()
    state = models.CharField(max_length=16, choices=State, default=State.CHECKING)
    flaws = models.JSONField(default=list, encoder=StorableEncoder)
    warnings = models.JSONField(default=list, encoder=StorableEncoder)
    python = models.CharField(max_length=16, blank=True, default="")
    """The version in the sandbox of the worker that checked it; empty if that is not known."""
    packages = models.JSONField(default=list)
    """`name==version` for each package that it was checked with. Every worker installs these."""
    fault = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["assignment", "number"], name="one_version_number"),
        )


class MarkedItem(models.Model):
    """Something that staff mark by hand, such as a lab report."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="items")
    name = models.CharField(max_length=100)
    points = models.FloatField()
    takes_file = models.BooleanField(default=True)
    starts_full = models.BooleanField(default=True)
    """Its rubric counts from all of its points, and not from zero."""

    class Meta:
        ordering = ("id",)


class Extension(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="extensions")
    student = models.ForeignKey(Member, models.CASCADE, related_name="extensions")
    due_at = models.DateTimeField(null=True, blank=True)
    extra_attempts = models.PositiveSmallIntegerField(default=0)
    reason = models.CharField(max_length=500)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["assignment", "student"], name="one_extension"),
        )


class Regrade(models.Model):
    """Gradings that wait to be applied. It is deleted once applied or cancelled."""

    assignment = models.OneToOneField(Assignment, models.CASCADE)
    version = models.ForeignKey(ProblemVersion, models.CASCADE, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
