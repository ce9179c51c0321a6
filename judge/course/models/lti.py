"""Course systems, such as Canvas and Moodle. LTI calls each a platform, and this site a tool."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from judge.course.models.assignments import Assignment
from judge.course.models.people import Course, Member, Role
from judge.course.models.storable import StorableEncoder
from judge.course.web.languages import _


class ToolKey(models.Model):
    """The newest signs. The one before it is still published, for platforms that cache keys."""

    private_pem = models.TextField()
    public_pem = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)


class Platform(models.Model):
    class UsernameClaim(models.TextChoices):
        NONE = "", _("Nothing")
        SIS_ID = "sis_id", _("The SIS ID in Canvas, or the ID number in Moodle")
        MOODLE_USERNAME = "moodle_username", _("The username in Moodle")

    name = models.CharField(max_length=150)
    origins = models.CharField(max_length=1000)
    """Where people open it, between spaces. Only these may put our pages in a frame."""
    username_claim = models.CharField(max_length=20, choices=UsernameClaim, blank=True)
    issuer = models.CharField(max_length=500, blank=True)
    """Empty until it is registered."""
    client_id = models.CharField(max_length=255, blank=True)
    deployments = models.CharField(max_length=1000, blank=True)
    """The ids that are accepted, between spaces. Empty accepts any."""
    login_url = models.CharField(max_length=1000, blank=True)
    token_url = models.CharField(max_length=1000, blank=True)
    keys_url = models.CharField(max_length=1000, blank=True)
    audience = models.CharField(max_length=1000, blank=True)
    """Whom a request for an access token is addressed to. Empty: `token_url`."""
    registration_digest = models.CharField(max_length=64, blank=True)
    registration_expires_at = models.DateTimeField(null=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["issuer", "client_id"], condition=~Q(issuer=""), name="one_platform"
            ),
        )


class Launch(models.Model):
    """One visit from a platform. It is kept here, since a page in a frame may get no cookie."""

    platform = models.ForeignKey(Platform, models.CASCADE, related_name="+")
    state = models.CharField(max_length=100, unique=True)
    nonce = models.CharField(max_length=100)
    """Empty once a token has used it."""
    expires_at = models.DateTimeField(db_index=True)
    digest = models.CharField(max_length=64, null=True, unique=True)
    """Of the secret by which our own pages refer to it, once its token has been checked."""
    claims = models.JSONField(default=dict, encoder=StorableEncoder)
    framed = models.BooleanField(default=False)
    signed_in = models.BooleanField(default=False)


class LinkedCourse(models.Model):
    course = models.OneToOneField(Course, models.CASCADE, related_name="+")
    platform = models.ForeignKey(Platform, models.CASCADE, related_name="courses")
    deployment_id = models.CharField(max_length=255)
    context_id = models.CharField(max_length=255)
    title = models.CharField(max_length=255)
    members_url = models.TextField(blank=True)
    line_items_url = models.TextField(blank=True)
    scopes = models.JSONField(default=list)
    """What the platform lets us do in its gradebook."""
    roster_due_at = models.DateTimeField(default=timezone.now)
    roster_read_at = models.DateTimeField(null=True)
    scores_due_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["platform", "deployment_id", "context_id"], name="one_linked_course"
            ),
        )


class Enrolment(models.Model):
    """What the platform last said of a person. Only a change of that changes the member, so an
    instructor's own changes here last."""

    linked_course = models.ForeignKey(LinkedCourse, models.CASCADE, related_name="enrolments")
    subject = models.CharField(max_length=255)
    name = models.CharField(max_length=150)
    role = models.CharField(max_length=16, choices=Role, blank=True)
    """Empty: dropped."""
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="enrolments")
    """None until it is known which account is theirs."""
    seen_at = models.DateTimeField(default=timezone.now)
    listed_as_instructor = models.BooleanField(default=False)
    """By a roster, at any time."""

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["linked_course", "subject"], name="one_enrolment"),
        )


class LineItem(models.Model):
    """A column of the platform's gradebook."""

    linked_course = models.ForeignKey(LinkedCourse, models.CASCADE, related_name="line_items")
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")
    url = models.CharField(max_length=1000)
    maximum = models.FloatField(null=True)
    """As the platform last listed it. It scales our scores to this."""

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["linked_course", "url"], name="one_line_item"),
        )


class Score(models.Model):
    """What one cell of the platform's gradebook should hold."""

    line_item = models.ForeignKey(LineItem, models.CASCADE, related_name="scores")
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="scores")
    points = models.FloatField(null=True)
    out_of = models.FloatField()
    undecided = models.BooleanField(default=False)
    """It waits for a decision by staff."""
    sent = models.BooleanField(default=False)
    timestamp = models.DateTimeField(null=True)
    """Of the last try. A platform keeps the score that has the latest."""
    refusals = models.PositiveSmallIntegerField(default=0)
    cause = models.JSONField(null=True, encoder=StorableEncoder)
    """What the platform said when it last refused it, as a stored message."""
    due_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["line_item", "enrolment"], name="one_score"),
        )
