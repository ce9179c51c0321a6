"""The sample course of `judge serve --demo`. Its submissions are the bundled sample solvers."""

from collections.abc import Mapping
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from judge.course.accounts import links
from judge.course.assignments import versions
from judge.course.models import Assignment, Course, Link, Member, Role, Submission, User
from judge.course.reviewing import reviews
from judge.course.submissions import intake
from judge.grading.samples import sample_submission
from judge.problems.loading import load_problem
from judge.problems.model import Problem

_STUDENTS = 5
# No form accepts a colon in a username, so these can never be real people's accounts.
_SIGN_INS = {
    "instructor": "demo:instructor",
    "TA": "demo:ta",
    "student": "demo:student1",
}


@transaction.atomic
def create_demo() -> list[tuple[str, str]]:
    """Make the course if it is not there. Returns each role with the path of a new sign-in link."""
    if not User.objects.filter(username=_SIGN_INS["instructor"]).exists():
        _create_course()
    Link.objects.filter(purpose=Link.Purpose.DEMO).delete()
    return [
        (role, links.issue(Link.Purpose.DEMO, user=User.objects.get(username=username)))
        for role, username in _SIGN_INS.items()
    ]


def _create_course() -> None:
    course = Course.objects.create(name="Sample course", time_zone="UTC")

    def enrol(username: str, name: str, role: Role, section: str = "") -> Member:
        user = User(username=username, name=name, creates_courses=role == Role.INSTRUCTOR)
        user.set_unusable_password()
        user.save()
        return course.members.create(user=user, name=name, role=role, section=section)

    instructor = enrol(_SIGN_INS["instructor"], "Demo Instructor", Role.INSTRUCTOR)
    enrol(_SIGN_INS["TA"], "Demo TA", Role.TA)
    students = [
        enrol(f"demo:student{n}", f"Student {n}", Role.STUDENT, f"Section {'BA'[n % 2]}")
        for n in range(1, _STUDENTS + 1)
    ]

    colouring = load_problem("map-coloring")
    assignment = _post(instructor, colouring, "Lab 1", due_in_days=7)
    assignment.items.create(name="Lab report", points=20)
    report = intake.File("report.txt", b"This file stands in for a lab report.\n")
    first, *_ = _hand_in(assignment, colouring, students, {"Lab report": report})
    reviews.ask(first, "Could someone explain the first fault in my report?")

    queens = load_problem("queens")
    _hand_in(_post(instructor, queens, "Lab 2", due_in_days=14), queens, students[3:], {})


def _post(instructor: Member, problem: Problem, title: str, due_in_days: int) -> Assignment:
    today = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    due_at = today + timedelta(days=due_in_days, hours=17)
    assignment = instructor.course.assignments.create(
        title=f"{title}: {problem.title}",
        published=True,
        opens_at=today,
        due_at=due_at,
        closes_at=due_at + timedelta(days=3),
        late_percent_per_day=10,
        attempt_limit=10,
    )
    versions.post(assignment, problem, actor=instructor)
    return assignment


def _hand_in(
    assignment: Assignment,
    problem: Problem,
    students: list[Member],
    attachments: Mapping[str, intake.File],
) -> list[Submission]:
    """Each student hands in one faulty sample, and the first then a right one as well."""
    programs = [(s.full_marks, sample_submission(problem, s)) for s in problem.samples]
    python = [(right, each) for right, each in programs if each.language == "python"]
    faulty = [each for right, each in python if not right]
    best = next(each for right, each in python if right)
    work = [*zip(students, faulty, strict=False), (students[0], best)]
    return [
        intake.receive(assignment, student, intake.Upload(program.files, attachments))
        for student, program in work
    ]
