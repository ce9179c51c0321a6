"""A small course for tests to act in."""

from datetime import timedelta

from django.test import Client
from django.urls import reverse
from django.utils import timezone

from judge.course.accounts import tokens
from judge.course.assignments import versions
from judge.course.grades.standings import standing
from judge.course.models import Course, Role, User
from judge.course.submissions import intake
from judge.problems.loading import problem_from_files

PASSWORD = "correct horse battery"
SEED = 7_312_558_904_117
HIDDEN_REGION = "Hiddenshire"

PROBLEM = {
    "problem.yaml": b"""\
title: Colour the town
kind: coloring
tasks:
  - name: search
    entry: solve
    points: 40
    requires: [backtracking, fixed_order]
    weights: {answers: 20, backtracking: 10, fixed_order: 10}
    cases:
      - {name: oz, map: australia, colors: 3}
      - {name: town, map: town.yaml, colors: 3, hidden: true}
  - name: again
    entry: solve
    points: 10
    cases:
      - {name: oz, map: australia, colors: 2}
      - {name: four, map: australia, colors: 4}
""",
    "town.yaml": f"{HIDDEN_REGION}: [B]\nB: [{HIDDEN_REGION}, C]\nC: [B]\n".encode(),
}

RIGHT = """\
from judge_trace import trace

def solve(neighbors, colors):
    order = list(neighbors)
    def extend(assignment):
        if len(assignment) == len(order):
            return assignment
        region = order[len(assignment)]
        for color in colors:
            if all(assignment.get(other) != color for other in neighbors[region]):
                trace(region, color)
                if found := extend({**assignment, region: color}):
                    return found
        return None
    return extend({})
"""
"""50 points."""
BACKWARDS = RIGHT.replace("list(neighbors)", "list(neighbors)[::-1]")
"""40 points: it violates `fixed_order`."""
STRAIGHT = RIGHT.replace("                trace(region, color)\n", "").replace(
    "    return extend({})\n",
    """\
    answer = extend({})
    for region in answer or ():
        trace(region, answer[region])
    return answer
""",
)
"""Right answers, but a trace that never retreats, so `backtracking` is unproven."""
CRASHES = """\
def solve(neighbors, colors):
    print(list(neighbors))
    raise KeyError(list(neighbors))
"""
"""0 points, and it tries to bring out the hidden map."""


def problem():
    return problem_from_files("town", PROBLEM)


def account(username, name="", **rights):
    user = User(username=username, name=name or username, **rights)
    user.set_password(PASSWORD)
    user.save()
    return user


class World:
    """An instructor, a TA, two students, and an open assignment of 50 + 20 points."""

    def __init__(self, prefix=""):
        self.course = Course.objects.create(name=f"{prefix}AI", time_zone="America/New_York")
        self.instructor = self.enrol(f"{prefix}instructor", Role.INSTRUCTOR)
        self.ta = self.enrol(f"{prefix}ta", Role.TA)
        self.student = self.enrol(f"{prefix}student1", section="A")
        self.classmate = self.enrol(f"{prefix}student2", section="B")
        now = timezone.now().replace(second=0, microsecond=0)
        self.assignment = self.course.assignments.create(
            title=f"{prefix}Lab",
            seed=SEED,
            published=True,
            opens_at=now - timedelta(days=9),
            due_at=now + timedelta(days=1),
            closes_at=now + timedelta(days=5),
            late_percent_per_day=10,
        )
        versions.post(self.assignment, problem())
        self.item = self.assignment.items.create(name="Report", points=20)

    def enrol(self, username, role=Role.STUDENT, **fields):
        user = account(username)
        return self.course.members.create(user=user, name=username.title(), role=role, **fields)

    def set(self, **fields):
        """A timedelta counts from now."""
        for name, value in fields.items():
            is_span = isinstance(value, timedelta)
            setattr(self.assignment, name, timezone.now() + value if is_span else value)
        self.assignment.save(update_fields=list(fields))

    def submit(self, code=RIGHT, member=None, attachments=None):
        self.assignment.refresh_from_db()
        upload = intake.Upload({"solver.py": code.encode()}, attachments or {})
        return intake.receive(self.assignment, member or self.student, upload)

    def standing(self, member=None):
        self.assignment.refresh_from_db()
        return standing(self.assignment, member or self.student)


class Visitor(Client):
    """A browser, signed in as a member or a user if one is given."""

    def __init__(self, who=None, **options):
        super().__init__(**options)
        if who:
            self.force_login(getattr(who, "user", who))

    def open(self, name, /, *subjects, **query):
        return self.get(path(name, *subjects), query)

    def send(self, name, /, *subjects, **data):
        return self.post(path(name, *subjects), data)


def path(name, *subjects):
    return reverse(name, args=[getattr(each, "pk", each) for each in subjects])


def api_client(member):
    return Client(headers={"Authorization": f"Bearer {tokens.issue(member.user)}"})
