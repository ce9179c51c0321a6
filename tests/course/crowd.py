"""Many students and attempts, made by copying the rows of attempts that were really graded."""

import random
from copy import copy
from datetime import timedelta

from judge.course.models import (
    CopyFlag,
    Extension,
    Group,
    GroupMember,
    LogEntry,
    Mark,
    Member,
    ReviewRequest,
    Share,
    Submission,
    User,
)


def add_crowd(instructor, graded, students, attempts):
    """Each new student gets `attempts` attempts at each assignment that `graded` has one of."""
    draw, course, first = random.Random(0), instructor.course, User.objects.count()
    numbers = range(first, first + students)
    users = User.objects.bulk_create(User(username=f"s{n}", name=f"Student {n}") for n in numbers)
    members = Member.objects.bulk_create(
        Member(course=course, user=user, name=user.name, section=f"Section {user.pk % 8}")
        for user in users
    )
    for assignment in {each.assignment for each in graded}:
        models = [each for each in graded if each.assignment == assignment]
        rows = []
        for member in members:
            for number in range(1, attempts + 1):
                row = copy(draw.choice(models))
                row.pk, row.student, row.number = None, member, number
                row.received_at = assignment.due_at + timedelta(hours=8 * (number - attempts + 1))
                rows.append(row)
        some = Submission.objects.bulk_create(rows)[:: 10 * attempts]
        if assignment.has_groups:
            _pair_up(assignment, members, rows)
        ReviewRequest.objects.bulk_create(ReviewRequest(submission=s, message="?") for s in some)
        CopyFlag.objects.bulk_create(CopyFlag(submission=s, other=rows[-1], share=1) for s in some)
        Extension.objects.bulk_create(
            Extension(assignment=assignment, student=s.student, due_at=assignment.closes_at)
            for s in some
        )
        for item in assignment.items.all():
            Mark.objects.bulk_create(Mark(item=item, student=m, points=1) for m in members[::2])
        LogEntry.objects.bulk_create(
            LogEntry(
                course=course,
                kind="grade",
                actor=instructor,
                assignment=assignment,
                student=member,
                what="Marked.",
            )
            for member in members
        )
    return members


def _pair_up(assignment, members, submissions):
    pairs = list(zip(members[::2], members[1::2], strict=False))
    groups = Group.objects.bulk_create(Group(assignment=assignment) for _ in pairs)
    GroupMember.objects.bulk_create(
        GroupMember(group=group, assignment=assignment, student=student)
        for group, students in zip(groups, pairs, strict=True)
        for student in students
    )
    partner = {a: b for pair in pairs for a, b in (pair, pair[::-1])}
    Share.objects.bulk_create(
        Share(submission=each, student=partner[each.student])
        for each in submissions
        if each.student in partner
    )
