"""Accounts, courses, and who is in which."""

import unicodedata
from zoneinfo import ZoneInfo

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from judge.course.web.languages import _


class Role(models.TextChoices):
    STUDENT = "student", _("Student")
    TA = "ta", _("TA")
    INSTRUCTOR = "instructor", _("Instructor")


class User(AbstractBaseUser):
    """`password` is empty until the owner has used a password link, or if they have an identity."""

    username = models.CharField(max_length=150, unique=True)
    name = models.CharField(max_length=150)
    is_admin = models.BooleanField(default=False)
    """Manages accounts, which gives no sight of any course."""
    creates_courses = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    locale = models.CharField(max_length=16, blank=True, default="")
    """The language that they chose. Empty: that of their browser."""
    email = models.CharField(max_length=254, blank=True, default="")
    """An address at which the owner is known to read mail."""

    session_salt = models.CharField(max_length=32, blank=True, default="")
    """Changing it ends the sessions of an account that has no password to change."""

    only_courses: list[int] | None = None
    """Not stored. A request that rests on a course system's word reaches only these courses."""

    USERNAME_FIELD = "username"
    objects = BaseUserManager["User"]()

    @property
    def manages_site(self) -> bool:
        return self.is_admin and self.only_courses is None

    @property
    def may_create_courses(self) -> bool:
        return (self.is_admin or self.creates_courses) and self.only_courses is None

    def places(self) -> "models.QuerySet[Member]":
        """The memberships that this request may use."""
        found = self.memberships.filter(active=True)
        return found if self.only_courses is None else found.filter(course__in=self.only_courses)

    def get_session_auth_hash(self) -> str:
        return super().get_session_auth_hash() + self.session_salt

    @classmethod
    def normalize_username(cls, username: str) -> str:
        return unicodedata.normalize("NFKC", username).strip().lower()


class Identity(models.Model):
    """Who a user is to an OpenID provider or an LTI platform."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.CharField(max_length=500)
    subject = models.CharField(max_length=255)
    gave_username = models.BooleanField(default=False)
    """Whether it vouched for the account's username, by a trusted claim."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=["issuer", "subject"], name="one_identity"),)


class Course(models.Model):
    name = models.CharField(max_length=150)
    time_zone = models.CharField(max_length=64)
    join_code = models.CharField(max_length=16, null=True, unique=True)
    archived = models.BooleanField(default=False)
    """Everyone can still read it, and nobody can change it."""
    linked_issuer = models.CharField(max_length=500, blank=True)
    """Of the platform that it is or was linked to, from which its instructors may link it again."""

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def students(self) -> "models.QuerySet[Member]":
        enrolled = self.members.filter(role=Role.STUDENT, active=True)
        return enrolled.order_by(Lower("name"), "id")

    def newcomers(self) -> "models.QuerySet[Member]":
        """The students who have no way to sign in yet."""
        return self.students().filter(user__password="", user__identities=None)


class Member(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role, default=Role.STUDENT)
    name = models.CharField(max_length=150)
    """As this course's roster has it: no course can read or change the name in another."""
    student_id = models.CharField(max_length=64, blank=True)
    section = models.CharField(max_length=150, blank=True)
    email = models.CharField(max_length=254, blank=True, default="")
    """As the roster has it. An instructor can change it, so it proves nothing."""
    active = models.BooleanField(default=True)
    """Whoever leaves the course keeps their row, and so their work."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=["course", "user"], name="one_member"),)

    @property
    def address(self) -> str:
        return self.user.email or self.email

    @property
    def is_staff(self) -> bool:
        return self.role != Role.STUDENT

    @property
    def is_instructor(self) -> bool:
        return self.role == Role.INSTRUCTOR


class Link(models.Model):
    """It works once, unless it is to a demo account. Only a digest of its secret is kept."""

    class Purpose(models.TextChoices):
        FIRST_ACCOUNT = "first"
        PASSWORD = "password"
        INVITATION = "invitation"
        DEMO = "demo"
        FORGOTTEN = "forgotten"
        """A password link, sent to the owner's own address."""
        ADDRESS = "address"
        RECOVERY = "recovery"
        """Signs an administrator in."""

    digest = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=16, choices=Purpose)
    expires_at = models.DateTimeField()
    issuer = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    course = models.ForeignKey(Course, models.CASCADE, null=True, related_name="+")
    role = models.CharField(max_length=16, choices=Role, blank=True)
    email = models.CharField(max_length=254, blank=True, default="")
    """Where it was sent, if by mail."""


class Token(models.Model):
    """A personal key to the API. Only its digest is kept."""

    user = models.OneToOneField(User, models.CASCADE)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    only_courses = models.JSONField(null=True)
    """As for the session in which it was made."""


class Strike(models.Model):
    """One use of something that is throttled."""

    key = models.CharField(max_length=64, db_index=True)
    expires_at = models.DateTimeField(db_index=True)
