"""Looking for copies through the queue. A flag never changes a score."""

import json
from collections.abc import Iterator
from datetime import timedelta
from itertools import chain, product

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from markupsafe import Markup

from judge.copies import Original, find_copies, fingerprint, known_code, side_by_side
from judge.course.assignments import versions
from judge.course.grades.standings import class_standings
from judge.course.groups import sharing
from judge.course.models import Assignment, CopyFlag, CopyScan, Role, Submission
from judge.course.queue import jobs
from judge.course.reviewing import earlier_terms
from judge.course.submissions import storage
from judge.sandbox.protocol import Sandbox

JOB = "copies"
_MIN_INTERVAL = timedelta(minutes=10)


@transaction.atomic
def start(assignment: Assignment) -> None:
    fresh = {"running": True, "started_at": timezone.now(), "fault": ""}
    # The job before the scan, which is the order in which the queue locks them.
    jobs.enqueue(
        JOB,
        assignment.pk,
        owner=f"copies-{assignment.pk}",
        scope=str(assignment.course_id),
        label=f"search for copies in assignment {assignment.pk}",
        link=reverse("copies", args=[assignment.pk]),
        background=True,
    )
    CopyScan.objects.update_or_create(assignment=assignment, defaults=fresh)


def refresh(assignment: Assignment) -> None:
    """Look again if there is new work. Done when staff look, so that it never slows a deadline."""
    scan = CopyScan.objects.filter(assignment=assignment).first()
    work = assignment.submissions.filter(student__role=Role.STUDENT)
    if scan:
        if scan.running or timezone.now() - scan.started_at < _MIN_INTERVAL:
            return
        work = work.filter(received_at__gt=scan.started_at)
    if work.exists():
        start(assignment)


def comparison(flag: CopyFlag) -> Markup:
    first = flag.submission
    known = known_code(versions.problem_of(first.assignment.version or first.version))
    if flag.other:
        name, sources = flag.other.student.name, storage.sources(flag.other.archive)
    else:
        name = flag.known
        sources = [s for each in known.originals if each.name == name for s in each.sources]
    return side_by_side(first.student.name, storage.sources(first.archive), name, sources, known)


def budget_seconds(_assignment_id: int) -> float:
    """No solver runs, so the queue's own limit is the only one."""
    return 0


def run(assignment_id: int, _sandbox: Sandbox) -> str:
    """Compares the attempt of each student that counts."""
    assignment = Assignment.objects.get(pk=assignment_id)
    if assignment.version is None:
        return "[]"
    submissions = list(_counted(assignment))
    # This term's first, since a match names first the one that comes first here.
    compared = chain(submissions, *map(_counted, earlier_terms.compared_with(assignment)))
    fingerprints = {each.pk: fingerprint(storage.sources(each.archive)) for each in compared}
    matches = find_copies(fingerprints, known_code(versions.problem_of(assignment.version)))
    partners = sharing.partners_by_attempt(assignment)
    owners = {each.pk: {each.student_id, *partners.get(each.pk, ())} for each in submissions}
    # Former partners began from the same code, which is no copy.
    together = _ever_together(assignment, partners)
    matches = [
        match
        for match in matches
        if match.first in owners
        and (
            isinstance(match.second, Original)
            or together.isdisjoint(product(owners[match.first], owners.get(match.second, ())))
        )
    ]
    return json.dumps(
        [
            {"submission_id": match.first, "share": match.share}
            | (
                {"known": match.second.name}
                if isinstance(match.second, Original)
                else {"other_id": match.second}
            )
            for match in matches
        ]
    )


def _counted(assignment: Assignment) -> Iterator[Submission]:
    ids = [
        (standing.counted or standing.attempts[-1]).id
        for _, standing in class_standings(assignment)
        if standing.attempts
    ]
    return Submission.objects.filter(pk__in=ids).select_related("archive").order_by("id").iterator()


def _ever_together(assignment: Assignment, partners: dict[int, list[int]]) -> set[tuple[int, int]]:
    """Each pair of students who share an attempt."""
    senders = assignment.submissions.values_list("id", "student__id")
    return {
        pair
        for key, sender in senders
        if key in partners
        for pair in product([sender, *partners[key]], [sender, *partners[key]])
    }


def store(assignment_id: int, outcome: str) -> None:
    """A pair that is flagged again keeps its row, and so its address."""
    flags = CopyFlag.objects.filter(submission__assignment=assignment_id)
    old = {(flag.submission_id, flag.other_id, flag.known): flag.pk for flag in flags}
    new = [CopyFlag(**fields) for fields in json.loads(outcome)]
    # A student's data may have been deleted meanwhile.
    named = {key for flag in new for key in (flag.submission_id, flag.other_id)}
    present = {None, *Submission.objects.filter(pk__in=named - {None}).values_list("id", flat=True)}
    new = [flag for flag in new if {flag.submission_id, flag.other_id} <= present]
    for flag in new:
        flag.pk = old.get((flag.submission_id, flag.other_id, flag.known))
    flags.delete()
    CopyFlag.objects.bulk_create(new)
    CopyScan.objects.filter(assignment=assignment_id).update(running=False)


def give_up(assignment_id: int, cause: str) -> None:
    CopyScan.objects.filter(assignment=assignment_id).update(running=False, fault=cause)


def reopen(assignment_id: int) -> None:
    CopyScan.objects.filter(assignment=assignment_id).update(running=True, fault="")
