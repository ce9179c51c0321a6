"""The job that reads a linked course's roster, by Names and Role Provisioning Services."""

from datetime import datetime

from django.db import transaction
from django.db.models.functions import Now
from django.utils import timezone

from judge.core.messages import Message
from judge.course.accounts import identities
from judge.course.lti import enrolling
from judge.course.lti.changes import ROSTER_INTERVAL
from judge.course.lti.claims import ROSTER_SCOPE, Participant
from judge.course.lti.connection import connected
from judge.course.models import LinkedCourse, Role, User
from judge.course.people.rosters import MAX_ROWS
from judge.course.queue.handlers import ServiceDown
from judge.course.web.refusals import Refusal

_MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"


def run(linked_id: int) -> None:
    """Nothing changes until every page has been read."""
    row = LinkedCourse.objects.filter(pk=linked_id, course__archived=False)
    row.update(roster_due_at=Now() + ROSTER_INTERVAL)
    linked = row.select_related("course", "platform").first()
    if linked is None or not linked.members_url:
        return
    started_at = timezone.now()
    listed = _read(linked)
    known = {each.subject: each for each in linked.enrolments.all()}
    changed = [
        each
        for subject, each in listed.items()
        if not (old := known.get(subject))
        or (old.role, old.name) != (each.role, each.person.name)
        or old.member_id is None
    ]
    # Some of the students who were here before may be these people, under accounts of their own.
    has_others = linked.course.students().filter(enrolments=None).exists()
    for participant in changed:
        with transaction.atomic():
            enrolling.lock(linked)
            enrolling.enrol(linked, participant, _account(linked, participant, has_others))
    teaching = [subject for subject, each in listed.items() if each.role == Role.INSTRUCTOR]
    linked.enrolments.filter(subject__in=teaching).update(listed_as_instructor=True)
    _drop(linked, known.keys() - listed.keys(), started_at)
    row.update(roster_read_at=Now())


def _read(linked: LinkedCourse) -> dict[str, Participant]:
    listed = {}
    with connected(linked.platform) as platform:
        for body in platform.pages(ROSTER_SCOPE, linked.members_url, _MEDIA_TYPE):
            members = body.get("members") if isinstance(body, dict) else None
            if not isinstance(members, list) or not all(isinstance(m, dict) for m in members):
                raise ServiceDown(Message("lti.bad_roster"))
            for each in (Participant.of(linked.platform, member) for member in members):
                if each.role and each.person.subject:
                    listed[each.person.subject] = each
            if sum(each.role == Role.STUDENT for each in listed.values()) > MAX_ROWS:
                raise ServiceDown(Message("lti.large_roster", most=MAX_ROWS))
    # An instructor linked it, so a list of nobody is a fault, and must not drop the class.
    if not listed:
        raise ServiceDown(Message("lti.bad_roster"))
    return listed


def _account(linked: LinkedCourse, participant: Participant, has_others: bool) -> User | None:
    """None where they may have an account that only they can point to, at their first launch."""
    person = participant.person
    try:
        if user := identities.account_of(person):
            return user
    except Refusal:
        return None
    if person.username:
        is_new = not identities.named_account(person)
    else:
        may_be_here = has_others or linked.platform.username_claim
        is_new = participant.role == Role.STUDENT and not may_be_here
    return identities.create_account(person) if is_new else None


@transaction.atomic
def _drop(linked: LinkedCourse, subjects: set[str], started_at: datetime) -> None:
    """Someone who has launched since the roster was read is still in the course."""
    enrolling.lock(linked)
    gone = linked.enrolments.filter(subject__in=subjects, seen_at__lt=started_at)
    gone.filter(member=None).delete()
    # A platform's administrators and managers launch as instructors, and are on no roster.
    gone = gone.exclude(role=Role.INSTRUCTOR, listed_as_instructor=False)
    for enrolment in gone.exclude(role="").select_related("member"):
        assert enrolment.member
        if enrolling.change_role(enrolment.member, ""):
            gone.filter(pk=enrolment.pk).update(role="")
