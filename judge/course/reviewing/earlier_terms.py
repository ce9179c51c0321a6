"""Which other courses' work an assignment is compared with, and who may see that work."""

from django.db.models import QuerySet

from judge.course.models import Assignment, CopyFlag, Member, Role, User


def offered(user: User, assignment: Assignment) -> QuerySet[Assignment]:
    """The assignments of the other courses that this user has taught."""
    taught = user.places().filter(role=Role.INSTRUCTOR).exclude(course=assignment.course_id)
    found = Assignment.objects.filter(course__in=taught.values("course"))
    return found.select_related("course").order_by("-course_id", "due_at", "id")


def compared_with(assignment: Assignment) -> QuerySet[Assignment]:
    """A choice holds only while someone is an instructor of both courses."""
    instructors = Member.objects.filter(role=Role.INSTRUCTOR, active=True)
    ours = instructors.filter(course=assignment.course_id).values("user")
    taught = instructors.filter(user__in=ours).values("course")
    return (
        assignment.compared_with.filter(course__in=taught).select_related("course").order_by("id")
    )


def staffed_courses(user: User) -> set[int]:
    return set(user.places().exclude(role=Role.STUDENT).values_list("course", flat=True))


def may_compare(user: User, flag: CopyFlag) -> bool:
    """This term's TAs have no right to an earlier term's names and code."""
    return flag.other is None or flag.other.assignment.course_id in staffed_courses(user)
