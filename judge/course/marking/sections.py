"""Dividing an assignment's marking among staff, by section."""

from collections import Counter
from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models.functions import Lower

from judge.core.messages import Message
from judge.course.courses import log
from judge.course.models import Assignment, Course, Member, Role, SectionMarker

Pair = tuple[str, int]
"""A section, and the id of a member who marks it."""


def sizes(course: Course) -> dict[str, int]:
    """The students in each section. Those in none are under the empty name."""
    return dict(sorted(Counter(course.students().values_list("section", flat=True)).items()))


def staff(course: Course) -> list[Member]:
    members = course.members.filter(active=True).exclude(role=Role.STUDENT)
    return list(members.order_by(Lower("name"), "id"))


def pairs(assignment: Assignment) -> set[Pair]:
    return set(assignment.section_markers.values_list("section", "marker"))


def evenly(course: Course, among: Sequence[Member]) -> set[Pair]:
    """The largest section first, each to whoever has the fewest students so far."""
    load, found = dict.fromkeys((each.pk for each in among), 0), set()
    for section, size in sorted(sizes(course).items(), key=lambda each: -each[1]):
        marker = min(load, key=load.__getitem__)
        load[marker] += size
        found.add((section, marker))
    return found


@transaction.atomic
def divide(actor: Member, assignment: Assignment, chosen: Collection[Pair]) -> None:
    Assignment.objects.select_for_update(no_key=True).get(pk=assignment.pk)
    assignment.section_markers.all().delete()
    SectionMarker.objects.bulk_create(
        SectionMarker(assignment=assignment, section=section, marker_id=marker)
        for section, marker in chosen
    )
    log.assignment(actor, assignment, Message("marking.divided"))
