"""Who works with whom.

Work and marks belong to students, never to a group: each member has a `Share` in every attempt of
the others, and a `Mark` of their own with the same points. So a group can end, and nothing is lost.
"""

from django.db import models

from judge.course.models.assignments import Assignment
from judge.course.models.people import Member
from judge.course.models.submissions import Submission


class Group(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="groups")
    name = models.CharField(max_length=150, blank=True)
    fixed = models.BooleanField(default=False)
    """An instructor set it, so its members cannot change it."""


class GroupMember(models.Model):
    group = models.ForeignKey(Group, models.CASCADE, related_name="members")
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="group_members")
    """That of the group, repeated for the constraint."""
    student = models.ForeignKey(Member, models.CASCADE, related_name="group_places")

    class Meta:
        constraints = (models.UniqueConstraint(fields=["assignment", "student"], name="one_group"),)


class GroupInvitation(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="invitations")
    sender = models.ForeignKey(Member, models.CASCADE, related_name="+")
    recipient = models.ForeignKey(Member, models.CASCADE, related_name="+")

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["assignment", "sender", "recipient"], name="one_invitation"
            ),
        )


class Share(models.Model):
    """An attempt that someone else handed in is this student's too. It outlasts the group."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="shares")
    student = models.ForeignKey(Member, models.CASCADE, related_name="shares")

    class Meta:
        constraints = (models.UniqueConstraint(fields=["submission", "student"], name="one_share"),)


class Adjustment(models.Model):
    """Points added to one member's grade, or taken from it."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="adjustments")
    student = models.ForeignKey(Member, models.CASCADE, related_name="adjustments")
    points = models.FloatField()
    reason = models.CharField(max_length=500)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["assignment", "student"], name="one_adjustment"),
        )
