"""A course for the next term: the same assignments and rubrics, and nothing of any student."""

from datetime import UTC, date, timedelta
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import Min, Model
from django.utils import timezone

from judge.core.terms import Rule
from judge.course.assignments import versions
from judge.course.models import Assignment, Course, Member, Role, User
from judge.course.models.assignments import secret_seed

Row = TypeVar("Row", bound=Model)


def first_day(course: Course) -> date:
    """When its first assignment opens."""
    first = course.assignments.aggregate(first=Min("opens_at"))["first"]
    return timezone.localdate(first, course.zone)


@transaction.atomic
def copy_course(source: Course, user: User, name: str, new_first_day: date) -> Course:
    course = Course.objects.create(name=name, time_zone=source.time_zone)
    instructor = course.members.create(user=user, name=user.name, role=Role.INSTRUCTOR)
    shift = new_first_day - first_day(source)
    for assignment in source.assignments.order_by("id"):
        _copy_assignment(assignment, instructor, shift)
    return course


def _copy_assignment(source: Assignment, instructor: Member, shift: timedelta) -> None:
    zone = instructor.course.zone
    # Python adds days by the wall clock, so 17:00 stays 17:00 across a change of the clocks.
    opens_at, due_at, closes_at = (
        (each.astimezone(zone) + shift).astimezone(UTC)
        for each in (source.opens_at, source.due_at, source.closes_at)
    )
    # Hidden cases and marks that were shown at the end of last term must be hidden again.
    shown = source.release == Assignment.Release.NOW
    entries = source.course.log.filter(assignment=source)
    assignment = _copy(
        source,
        course=instructor.course,
        seed=secret_seed(),
        version=None,
        published=False,
        holds_marks=source.holds_marks or entries.filter(coded__code="marking.released").exists(),
        opens_at=min(opens_at, due_at),
        due_at=due_at,
        closes_at=max(due_at, closes_at),
        release=Assignment.Release.AT_CLOSE if shown else source.release,
    )
    assignment.compared_with.add(source, *source.compared_with.all())
    for item in source.items.all():
        new_item = _copy(item, assignment=assignment)
        for part in (*item.lines.all(), *item.saved_comments.all()):
            _copy(part, item=new_item)
    version = source.version or source.versions.latest("number")
    choices = version.choices and {
        task: (points, tuple(map(Rule, rules))) for task, (points, rules) in version.choices.items()
    }
    # A new seed makes new hidden cases, so the problem is verified again.
    versions.post(assignment, versions.as_written(version), choices, actor=instructor, check=True)


def _copy(row: Row, **changes: Any) -> Row:
    copy = type(row)._default_manager.get(pk=row.pk)
    copy.pk, copy._state.adding = None, True
    for name, value in changes.items():
        setattr(copy, name, value)
    copy.save()
    return copy
