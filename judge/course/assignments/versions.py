"""Posting a problem, and checking it through the queue before it takes effect."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache

from django.db import transaction
from django.urls import reverse

from judge.core.message_json import stored
from judge.core.messages import Message
from judge.core.terms import Rule
from judge.course.courses import log
from judge.course.models import Assignment, Member, ProblemVersion
from judge.course.queue import jobs
from judge.course.submissions import storage
from judge.course.web.refusals import Refusal
from judge.grading.budget import deadline_seconds
from judge.problems.loading import problem_from_files, with_tasks
from judge.problems.model import Problem
from judge.sandbox.protocol import Sandbox
from judge.sandbox.python_version import OWN_PYTHON, python_in

JOB = "problem"
State = ProblemVersion.State
Choices = Mapping[str, tuple[float, Sequence[Rule]]]


def as_written(version: ProblemVersion) -> Problem:
    """With every task, before the instructor's choices."""
    return problem_from_files(version.name, storage.files(version.archive))


def problem_of(version: ProblemVersion) -> Problem:
    return _load(version, version.created_at)


@lru_cache(maxsize=16)
def _load(version: ProblemVersion, _created_at: object) -> Problem:
    """The time is part of the cache's key: after a restore, an id may name another version."""
    if version.choices is None:
        return as_written(version)
    choices = {
        task: (points, tuple(map(Rule, rules))) for task, (points, rules) in version.choices.items()
    }
    return with_tasks(as_written(version), choices)


@transaction.atomic
def post(
    assignment: Assignment,
    problem: Problem,
    choices: Choices | None = None,
    *,
    actor: Member | None = None,
    check: bool = False,
) -> ProblemVersion:
    """A new version. It takes effect at once or, with `check`, when it has proved sound."""
    adjusted = problem if choices is None else with_tasks(problem, choices)
    Assignment.objects.select_for_update(no_key=True).get(pk=assignment.pk)
    version = ProblemVersion.objects.create(
        assignment=assignment,
        number=assignment.versions.count() + 1,
        name=problem.name,
        archive=storage.keep_files(problem.files),
        choices=choices,
        max_score=adjusted.max_score,
        state=State.CHECKING if check else State.SOUND,
    )
    log.assignment(actor, assignment, Message("assignments.version_posted", number=version.number))
    if check:
        jobs.enqueue(
            JOB,
            version.pk,
            owner=f"course-{assignment.course_id}",
            scope=str(assignment.course_id),
            label=f"problem version {version.pk}",
            link=reverse("problem", args=[assignment.pk]),
        )
    else:
        use(version, actor)
    return version


@transaction.atomic
def use(version: ProblemVersion, actor: Member | None) -> None:
    if version.state not in (State.SOUND, State.FLAWED):
        raise Refusal(Message("assignments.version_unchecked"), status=409)
    assignment = version.assignment
    assignment.version = version
    assignment.save(update_fields=["version"])
    flawed = version.state == State.FLAWED
    code = "assignments.flawed_version_used" if flawed else "assignments.version_used"
    log.assignment(actor, assignment, Message(code, number=version.number))


def grading_seconds(version: ProblemVersion) -> float:
    """The longest that one grading against this version can take."""
    return deadline_seconds(problem_of(version))


def budget_seconds(version_id: int) -> float:
    from judge.authoring.verify import LONGEST_SECONDS

    # Its last step may be a grading that begins just before the time is up.
    return LONGEST_SECONDS + grading_seconds(ProblemVersion.objects.get(pk=version_id))


def python_of(version: ProblemVersion | None) -> str:
    """The Python that grades. Only workers have a sandbox to ask."""
    return (version and version.python) or OWN_PYTHON


def run(version_id: int, sandbox: Sandbox) -> str:
    from judge.authoring.verify import verify  # Only workers need it.

    version = ProblemVersion.objects.select_related("assignment").get(pk=version_id)
    verification = verify(problem_of(version), sandbox, seed=version.assignment.seed)
    found = verification.flaws, verification.warnings
    texts = [[stored(flaw.in_full) for flaw in flaws] for flaws in found]
    return json.dumps([*texts, python_in(sandbox), verification.packages])


def store(version_id: int, outcome: str) -> None:
    version = ProblemVersion.objects.get(pk=version_id)
    assignment = Assignment.objects.select_for_update(no_key=True).get(pk=version.assignment_id)
    version.flaws, version.warnings, version.python, version.packages = json.loads(outcome)
    version.state = State.FLAWED if version.flaws else State.SOUND
    version.save()
    # Checks may end out of order.
    superseded = assignment.version is not None and assignment.version.number > version.number
    if not version.flaws and not superseded:
        use(version, None)


def give_up(version_id: int, cause: str) -> None:
    ProblemVersion.objects.filter(pk=version_id).update(state=State.FAULT, fault=cause)


def reopen(version_id: int) -> None:
    ProblemVersion.objects.filter(pk=version_id).update(state=State.CHECKING, fault="")
