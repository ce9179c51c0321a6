"""Groups that students form themselves: one invites, and the other accepts."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from judge.core.messages import NO_MESSAGE, Message
from judge.course.grades.standings import Standing, standing
from judge.course.groups import regrouping, sharing
from judge.course.groups.regrouping import Lineup, Plan
from judge.course.models import Assignment, GroupInvitation, Member, User
from judge.course.web.refusals import Refusal


def why_fixed(assignment: Assignment, student: Member, own: Standing) -> Message:
    """Empty while this student may change who they work with."""
    is_set = own.group and own.group[0].group.fixed
    if (
        student.is_staff
        or is_set
        or not (assignment.has_groups and assignment.students_form_groups)
    ):
        return Message("groups.set_by_instructor")
    # Not the student's own due time, or their extension could make a classmate's late work timely.
    if timezone.now() > assignment.due_at:
        return Message("groups.past_due")
    return NO_MESSAGE


def why_no_leaving(assignment: Assignment, student: Member, own: Standing) -> Message:
    if own.attempts or own.marks:
        return Message("groups.has_handed_in")
    return why_fixed(assignment, student, own)


def _refuse_if(why: Message) -> None:
    if why:
        raise Refusal(why, status=409)


@transaction.atomic
def invite(assignment: Assignment, sender: Member, username: str) -> None:
    """Whether the classmate is free, and what they have handed in, stays unknown to the sender."""
    assignment = regrouping.lock(assignment)
    _refuse_if(why_fixed(assignment, sender, standing(assignment, sender)))
    username = User.normalize_username(username)
    recipient = assignment.course.students().filter(user__username=username).first()
    if recipient is None:
        raise Refusal(Message("groups.no_such_student", name=username))
    group = sharing.with_partners(assignment, sender)
    if recipient in group:
        raise Refusal(Message("groups.already_together"))
    others = assignment.invitations.filter(sender__in=group).exclude(recipient=recipient)
    invited = others.values("recipient").distinct().count()
    if sum(each.active for each in group) + invited >= assignment.group_size:
        raise Refusal(Message("groups.no_room", most=assignment.group_size), status=409)
    assignment.invitations.get_or_create(sender=sender, recipient=recipient)


def plan_of(assignment: Assignment, invitation: GroupInvitation) -> Plan:
    """What accepting would do. Its first obstacle is for the recipient to read."""
    recipient, group = invitation.recipient, sharing.with_partners(assignment, invitation.sender)
    plan = regrouping.plan(assignment, [Lineup([*group, recipient], fixed=False)])
    before = {each.student: each.before for each in plan.changes.values()}
    # Work of an earlier group would pass to students whom its authors never agreed to.
    is_tied = any(own.marks for own in before.values()) or any(
        sharing.shared_outside(sharing.attempts_of(assignment, side[0]), side)
        for side in (group, [recipient])
    )
    reasons = [
        why_fixed(assignment, recipient, before[recipient]),
        before[recipient].group and Message("groups.leave_first"),
        not invitation.sender.active and Message("groups.invitation_gone"),
        why_fixed(assignment, invitation.sender, before[invitation.sender]),
        is_tied and Message("groups.needs_instructor"),
    ]
    plan.obstacles[:0] = [each for each in reasons if isinstance(each, Message) and each]
    return plan


@transaction.atomic
def accept(assignment: Assignment, recipient: Member, invitation_id: int) -> None:
    assignment = regrouping.lock(assignment)
    invitation = assignment.invitations.filter(pk=invitation_id, recipient=recipient).first()
    if invitation is None:
        raise Refusal(Message("groups.invitation_gone"), status=409)
    plan = plan_of(assignment, invitation)
    _refuse_if(next(iter(plan.obstacles), NO_MESSAGE))
    regrouping.apply(recipient, plan)
    drop_invitations(assignment, [recipient])


def drop_invitations(assignment: Assignment, students: list[Member]) -> None:
    """They were made for a group that these students are no longer in."""
    assignment.invitations.filter(Q(sender__in=students) | Q(recipient__in=students)).delete()


def decline(assignment: Assignment, student: Member, invitation_id: int) -> None:
    """For the recipient. Anyone in the group that invites can withdraw it in the same way."""
    own = Q(recipient=student) | Q(sender__in=sharing.with_partners(assignment, student))
    assignment.invitations.filter(own, pk=invitation_id).delete()


@transaction.atomic
def leave(assignment: Assignment, student: Member) -> None:
    assignment = regrouping.lock(assignment)
    own = standing(assignment, student)
    if own.group:
        _refuse_if(why_no_leaving(assignment, student, own))
        regrouping.apply(student, regrouping.plan(assignment, [Lineup([student])]))
        assignment.invitations.filter(sender=student).delete()
