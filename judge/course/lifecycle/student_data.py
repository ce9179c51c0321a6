"""All that a course holds about one student, as that student may see it.

So it can be passed on as it is: it has no seed, and no hidden case or mark before its release.
"""

import json
from collections.abc import Iterator
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone

from judge.course.grades.standings import Attempt, Standing, Standings
from judge.course.marking.export import handed_in, read_blob
from judge.course.models import Assignment, Member, Submission
from judge.course.submissions import results, storage
from judge.course.web.languages import speaking
from judge.course.web.zips import Entry, Paths
from judge.reports.html import render_report


def files(student: Member, locale: str) -> Iterator[Entry]:
    assignments = list(student.course.assignments.order_by("due_at", "id"))
    standings, folders = Standings(assignments, [student]), Paths()
    yield _json(["student.json"], _person(student))
    for assignment in assignments:
        own = standings.of(assignment, student).released
        if not (assignment.is_visible or own.attempts):
            continue
        folder = folders.take([assignment.title])
        for parts, data, time in _work(student, assignment, own, locale):
            yield ["assignments", folder, *parts], data, time


def _person(student: Member) -> dict[str, Any]:
    user = student.user
    return {
        "course": student.course.name,
        "username": user.username,
        "name": student.name,
        "student_id": student.student_id,
        "section": student.section,
        "email": student.email,
        "enrolled": student.active,
    }


def _work(student: Member, assignment: Assignment, own: Standing, locale: str) -> Iterator[Entry]:
    marks = student.marks.filter(item__in=list(own.marks)).select_related("item")
    grade = {
        "grade": own.total,
        "due_at": own.terms.due_at,
        "extensions": list(
            student.extensions.filter(assignment=assignment).values("due_at", "extra_attempts")
        ),
        "group": [place.student.name for place in own.group],
        "adjustment": own.adjustment,
        "marks": [
            {
                "item": mark.item.name,
                "points": mark.points,
                "comment": mark.reason,
                "rubric": list(mark.lines.values("text", "points")),
            }
            for mark in marks
        ],
    }
    yield _json(["grade.json"], grade)
    for number, attempt in enumerate(own.attempts, 1):
        for parts, data, time in _attempt(student, attempt, attempt is own.counted, locale):
            yield [f"attempt-{number}", *parts], data, time
    runs = student.practice_runs.filter(assignment=assignment).order_by("id")
    for number, run in enumerate(runs.iterator(10), 1):
        for name, data in storage.unzipped(bytes(run.archive)).items():
            yield [f"practice-{number}", *name.split("/")], data, run.received_at


def _attempt(student: Member, attempt: Attempt, counts: bool, locale: str) -> Iterator[Entry]:
    submission = Submission.objects.get(pk=attempt.id)
    facts = {
        "received_at": attempt.received_at,
        "days_late": attempt.days_late,
        "points": attempt.points,
        "counts": counts,
        "reason_for_points": submission.override_reason,
        "comments": list(submission.comments.values("created_at", "file", "line", "text")),
        "review_requests": list(submission.requests.values("asked_at", "message", "answer")),
    }
    yield _json(["attempt.json"], facts)
    for parts, data, time in handed_in(attempt, list(submission.files.all())):
        yield ["files", *parts], data, time
    for each in submission.attachments.select_related("item"):
        yield ["items", each.item.name, each.name], read_blob(each.content_id), each.received_at
    if result := results.result_for(student, submission):
        with speaking(locale):
            report = render_report(result, student=student.name)
        yield ["report.html"], report.encode(errors="replace"), attempt.received_at


def _json(parts: list[str], value: object) -> Entry:
    text = json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1)
    return parts, text.encode(errors="replace"), timezone.now()
