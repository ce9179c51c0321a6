"""The course's log: who did what, and why. Entries are never changed or removed."""

from judge.course.models import Assignment, LogEntry, Member, Submission

Kind = LogEntry.Kind


def grade(actor: Member, submission: Submission, what: str, reason: str) -> None:
    LogEntry.objects.create(
        course_id=actor.course_id,
        kind=Kind.GRADE,
        actor=actor,
        assignment_id=submission.assignment_id,
        student_id=submission.student_id,
        submission=submission,
        what=what,
        reason=reason,
    )


def refusal(member: Member, assignment: Assignment | None, why: str) -> None:
    LogEntry.objects.create(
        course_id=member.course_id,
        kind=Kind.REFUSAL,
        actor=member,
        assignment=assignment,
        student=member,
        # It may quote a file's name, and PostgreSQL takes no NUL.
        what=why.replace("\0", "")[:1000],
    )


def assignment(
    actor: Member | None,
    subject: Assignment,
    what: str,
    reason: str = "",
    student: Member | None = None,
) -> None:
    LogEntry.objects.create(
        course_id=subject.course_id,
        kind=Kind.GRADE if reason else Kind.ASSIGNMENT,
        actor=actor,
        assignment=subject,
        student=student,
        what=what,
        reason=reason,
    )


def people(actor: Member, what: str, person: Member | None = None) -> None:
    LogEntry.objects.create(
        course_id=actor.course_id, kind=Kind.PEOPLE, actor=actor, student=person, what=what
    )
