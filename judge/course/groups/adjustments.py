"""Points for one member of a group alone."""

from django.db import transaction

from judge.core.messages import Message
from judge.course.courses import log
from judge.course.grades.standings import standing
from judge.course.groups import regrouping
from judge.course.models import Assignment, Member
from judge.course.reviewing.reviews import shown_score
from judge.course.web.refusals import Refusal


@transaction.atomic
def adjust(
    actor: Member, assignment: Assignment, student: Member, points: float, reason: str
) -> None:
    """It takes the place of any earlier adjustment, so zero undoes one."""
    assignment = regrouping.lock(assignment)
    if not assignment.has_groups:
        raise Refusal(Message("groups.no_groups"), status=409)
    before = standing(assignment, student)
    assignment.adjustments.filter(student=student).delete()
    if points:
        assignment.adjustments.create(student=student, points=points, reason=reason)
    what = Message(
        "groups.adjusted",
        old=shown_score(before.adjustment),
        new=shown_score(points),
        before=shown_score(before.total),
        after=shown_score(standing(assignment, student).total),
    )
    log.assignment(actor, assignment, what, reason, student)
