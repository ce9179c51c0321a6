"""Bringing a course's members in line with what the platform says of them."""

from uuid import UUID

from django.db import transaction
from django.db.models.functions import Now
from django.utils import timezone

from judge.core.messages import Message
from judge.course.courses import log
from judge.course.lti.changes import grades_may_have_changed
from judge.course.lti.claims import Claims, Participant
from judge.course.models import Assignment, Course, Enrolment, LinkedCourse, Member, Role, User

_RANKS = list(Role.values)


def lock(linked: LinkedCourse) -> None:
    Course.objects.select_for_update(no_key=True).get(pk=linked.course_id)


@transaction.atomic
def link(claims: Claims, course: Course, user: User) -> None:
    """A course has one link, so this ends any that it had."""
    LinkedCourse.objects.filter(course=course).delete()
    linked = claims.platform.courses.create(course=course, **claims.context)
    Course.objects.filter(pk=course.pk).update(linked_issuer=claims.platform.issuer)
    what = Message("lti.linked", title=claims.course_title, platform=claims.platform.name)
    log.people(course.members.get(user=user), what)
    remember(linked, claims)


def remember(linked: LinkedCourse, claims: Claims) -> Assignment | None:
    """Keep the addresses that a launch tells. Returns the assignment that it names."""
    told = claims.services | {"title": claims.course_title}
    if claims.participant.role == Role.INSTRUCTOR:
        told["roster_due_at"] = Now()
    elif all(getattr(linked, name) == value for name, value in told.items()):
        told = {}
    try:
        assignment = linked.course.assignments.filter(key=UUID(claims.assignment_key)).first()
    except ValueError:
        assignment = None
    if assignment and claims.line_item_url:
        url = claims.line_item_url
        if not linked.line_items.filter(url=url, assignment=assignment).exists():
            linked.line_items.update_or_create(url=url, defaults={"assignment": assignment})
            told["scores_due_at"] = Now()
    LinkedCourse.objects.filter(pk=linked.pk).update(**told)
    return assignment


@transaction.atomic
def enrol(linked: LinkedCourse, participant: Participant, user: User | None) -> Enrolment:
    """Call it locked. Without `user`, the person is only listed until they first come."""
    person = participant.person
    enrolment = linked.enrolments.filter(subject=person.subject).select_related("member").first()
    enrolment = enrolment or Enrolment(linked_course=linked, subject=person.subject)
    member, role = enrolment.member, participant.role
    if user and (member is None or member.user_id != user.pk):
        enrolment.member = _first_enrolment(linked.course, participant, user)
        LinkedCourse.objects.filter(pk=linked.pk).update(scores_due_at=Now())
    elif member and role != enrolment.role:
        if not change_role(member, role):
            role = enrolment.role
        elif role == Role.STUDENT:
            # Moodle deletes the grades of someone who leaves.
            enrolment.scores.update(sent=False, refusals=0, due_at=timezone.now())
            grades_may_have_changed(linked.course_id)
    if member and person.name and member.name == enrolment.name != person.name:
        Member.objects.filter(pk=member.pk).update(name=person.name)
    enrolment.name, enrolment.role, enrolment.seen_at = person.name, role, timezone.now()
    enrolment.save()
    return enrolment


def _first_enrolment(course: Course, participant: Participant, user: User) -> Member:
    """Someone who is a member already keeps a higher role, and their details."""
    details = {
        "name": participant.person.name or user.name,
        "role": participant.role,
        "student_id": participant.student_id,
        "email": participant.email,
    }
    member, created = course.members.get_or_create(user=user, defaults=details)
    if created:
        log.from_platform(member, Message("lti.joined", role=str(Role(member.role).label)))
    elif not member.active or _RANKS.index(participant.role) > _RANKS.index(member.role):
        change_role(member, participant.role)
    return member


def change_role(member: Member, role: str) -> bool:
    """No role drops them, and their work stays. False if the change must wait, since a course
    never loses its last instructor."""
    instructors = Member.objects.filter(course=member.course_id, role=Role.INSTRUCTOR, active=True)
    if member.is_instructor and member.active and not instructors.exclude(pk=member.pk).exists():
        return role == Role.INSTRUCTOR
    member.role, member.active = role or member.role, bool(role)
    member.save(update_fields=["role", "active"])
    what = Message("lti.new_role", role=str(Role(role).label)) if role else Message("lti.dropped")
    log.from_platform(member, what)
    return True
