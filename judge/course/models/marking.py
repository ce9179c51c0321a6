"""Rubrics, and who marks whom."""

from django.db import models

from judge.course.models.assignments import Assignment, MarkedItem
from judge.course.models.people import Member


class RubricLine(models.Model):
    item = models.ForeignKey(MarkedItem, models.CASCADE, related_name="lines")
    text = models.CharField(max_length=500)
    points = models.FloatField()
    """Below zero, it takes points off."""

    class Meta:
        ordering = ("id",)


class SavedComment(models.Model):
    """A mark takes a copy of its text, so removing it changes no mark."""

    item = models.ForeignKey(MarkedItem, models.CASCADE, related_name="saved_comments")
    text = models.TextField()

    class Meta:
        ordering = ("id",)


class SectionMarker(models.Model):
    """It divides the work, and limits nobody's access."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="section_markers")
    section = models.CharField(max_length=150, blank=True)
    marker = models.ForeignKey(Member, models.CASCADE, related_name="+")

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["assignment", "section", "marker"], name="one_section_marker"
            ),
        )
