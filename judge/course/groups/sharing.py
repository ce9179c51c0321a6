"""What partners share. Ask here, wherever "the student's" would otherwise mean the sender's."""

from collections.abc import Collection, Iterable

from django.db.models import Q, QuerySet

from judge.course.models import Assignment, GroupMember, Mark, MarkedItem, Member, Share, Submission


def attempts_of(assignment: Assignment, student: Member) -> QuerySet[Submission]:
    """Those that the student handed in, and those of partners."""
    own = Q(student=student)
    if assignment.has_groups:
        own |= Q(pk__in=Share.objects.filter(student=student).values("submission"))
    return Submission.objects.filter(own, assignment=assignment)


def owns(member: Member, submission: Submission) -> bool:
    if submission.student_id == member.pk:
        return True
    return submission.assignment.has_groups and submission.shares.filter(student=member).exists()


def student_for(reader: Member, submission: Submission) -> Member:
    """Whose standing to show beside it. A student sees their own, which a partner's may not be."""
    return submission.student if reader.is_staff else reader


def owners(submission: Submission) -> list[Member]:
    """The sender first."""
    if not submission.assignment.has_groups:
        return [submission.student]
    return [
        submission.student,
        *Member.objects.filter(shares__submission=submission).order_by("id"),
    ]


def partners_by_attempt(assignment: Assignment) -> dict[int, list[int]]:
    """By the id of a submission, the ids of its owners other than the sender."""
    found: dict[int, list[int]] = {}
    shares = Share.objects.filter(submission__assignment=assignment)
    for submission, student in shares.values_list("submission", "student__id"):
        found.setdefault(submission, []).append(student)
    return found


def with_partners(assignment: Assignment, student: Member) -> list[Member]:
    """The student first, then the others who are in their group now."""
    if not assignment.has_groups:
        return [student]
    place = GroupMember.objects.filter(assignment=assignment, student=student)
    members = Member.objects.filter(group_places__group__in=place.values("group"))
    return [student, *members.exclude(pk=student.pk).order_by("id")]


def shared_outside(attempts: QuerySet[Submission], group: Collection[Member]) -> bool:
    """Whether one of these attempts also belongs to someone who is not in the group."""
    others = Share.objects.exclude(student__in=group).values("submission")
    return attempts.filter(~Q(student__in=group) | Q(pk__in=others)).exists()


def is_split(submission: Submission) -> bool:
    """Its owners have parted, so a file added by one side would become the other's too."""
    if not submission.assignment.has_groups:
        return False
    group = with_partners(submission.assignment, submission.student)
    return shared_outside(Submission.objects.filter(pk=submission.pk), group)


def share(submission: Submission, partners: Iterable[Member]) -> None:
    Share.objects.bulk_create(Share(submission=submission, student=each) for each in partners)


def lock(assignment: Assignment, student: Member) -> None:
    """Wait for other changes to the attempts, marks or group of this student and their partners.

    Who the partners are can change during the wait, so with groups the whole assignment is locked.
    """
    row = assignment if assignment.has_groups else student
    type(row)._default_manager.select_for_update(no_key=True).only("pk").get(pk=row.pk)


def copy_mark(item: MarkedItem, source: Member, partners: Iterable[Member]) -> None:
    """Give partners the mark that `source` has, or none if `source` has none. Call it locked."""
    others = [each for each in partners if each != source]
    if not others:
        return
    Mark.objects.filter(item=item, student__in=others).delete()
    if mark := Mark.objects.filter(item=item, student=source).first():
        lines = list(mark.lines.all())
        for partner in others:
            mark.pk, mark.student = None, partner
            mark.save(force_insert=True)
            mark.lines.set(lines)
