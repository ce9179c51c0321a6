"""The course's log: who did what, and why. An entry goes only with its student's data."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.utils import timezone

from judge.core.message_json import stored
from judge.core.messages import Message
from judge.core.text import clip, visible
from judge.course.groups import sharing
from judge.course.models import Assignment, LogEntry, Member, Submission

Kind = LogEntry.Kind
_LONGEST = 1000


def entry(
    kind: str,
    actor: Member | None,
    subject: Assignment,
    student: Member,
    what: Message,
    reason: str,
    submission: Submission | None = None,
) -> LogEntry:
    """Not yet saved, so that many can be saved at once."""
    return LogEntry(
        course_id=subject.course_id,
        kind=kind,
        actor=actor,
        assignment=subject,
        student=student,
        submission=submission,
        reason=reason,
        **_worded(what),
    )


def grade(actor: Member | None, submission: Submission, what: Message, reason: str) -> None:
    """An entry for each student whose attempt it is."""
    LogEntry.objects.bulk_create(
        entry(Kind.GRADE, actor, submission.assignment, student, what, reason, submission)
        for student in sharing.owners(submission)
    )


def marks(
    actor: Member,
    subject: Assignment,
    changes: Iterable[tuple[int | None, Message]],
    reason: str = "",
    submission: Submission | None = None,
) -> None:
    """Each change comes with the id of its student, or with None if it is for the whole class."""
    shared = {"course_id": subject.course_id, "assignment": subject, "submission": submission}
    LogEntry.objects.bulk_create(
        LogEntry(
            kind=Kind.GRADE, actor=actor, student_id=who, reason=reason, **shared, **_worded(m)
        )
        for who, m in changes
    )


def refusal(member: Member, assignment: Assignment | None, why: Message) -> None:
    entry = {
        "course_id": member.course_id,
        "kind": Kind.REFUSAL,
        "actor": member,
        "assignment": assignment,
        "student": member,
        "what": visible(clip(stored(why)["text"], _LONGEST)),
    }
    # Once a minute is enough, or a script in a loop would fill the log.
    if not LogEntry.objects.filter(**entry, at__gt=timezone.now() - timedelta(minutes=1)).exists():
        LogEntry.objects.create(**entry, coded=stored(why) if len(why) <= _LONGEST else None)


def assignment(
    actor: Member | None,
    subject: Assignment,
    what: Message,
    reason: str = "",
    student: Member | None = None,
) -> None:
    LogEntry.objects.create(
        course_id=subject.course_id,
        kind=Kind.GRADE if reason else Kind.ASSIGNMENT,
        actor=actor,
        assignment=subject,
        student=student,
        reason=reason,
        **_worded(what),
    )


def people(actor: Member, what: Message, person: Member | None = None) -> None:
    LogEntry.objects.create(
        course_id=actor.course_id, kind=Kind.PEOPLE, actor=actor, student=person, **_worded(what)
    )


def from_platform(person: Member, what: Message) -> None:
    LogEntry.objects.create(
        course_id=person.course_id, kind=Kind.PEOPLE, student=person, **_worded(what)
    )


def _worded(what: Message) -> dict[str, Any]:
    coded = stored(what)
    return {"what": coded["text"], "coded": coded}
