"""All of an assignment's files, reports and marks, for one zip."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.utils import timezone

from judge.core.locales import current_locale
from judge.course.grades.standings import Attempt, Standing, Standings
from judge.course.marking.marks import signed, starting_points
from judge.course.models import (
    Assignment,
    Attachment,
    Blob,
    Mark,
    MarkedItem,
    Member,
    Role,
    Submission,
    SubmittedFile,
)
from judge.course.submissions import results, storage
from judge.course.web.languages import speaking
from judge.course.web.zips import Entry, Paths
from judge.files.sheets import write_sheet
from judge.grading.scoring import confirm_score
from judge.reports.html import render_report

Cells = list[str | float | None]


def files(assignment: Assignment) -> Iterator[Entry]:
    return _Export(assignment, current_locale()).files()


class _Export:
    def __init__(self, assignment: Assignment, locale: str) -> None:
        self._assignment, self._locale, self._now = assignment, locale, timezone.now()
        self._items = list(assignment.items.prefetch_related("lines"))
        self._standings = Standings([assignment])
        marks = Mark.objects.filter(item__assignment=assignment).select_related("marker")
        self._marks = {(m.item_id, m.student_id): m for m in marks.prefetch_related("lines")}
        self._files: dict[int, list[SubmittedFile]] = defaultdict(list)
        for file in SubmittedFile.objects.filter(submission__assignment=assignment):
            self._files[file.submission_id].append(file)
        self._attachments: dict[int, list[Attachment]] = defaultdict(list)
        for each in Attachment.objects.filter(item__assignment=assignment):
            self._attachments[each.submission_id].append(each)
        self._usernames = dict(assignment.course.members.values_list("id", "user__username"))
        members = assignment.course.members.filter(role=Role.STUDENT).select_related("user")
        everyone = [(m, self._standings.of(assignment, m)) for m in members.order_by("name", "id")]
        # Whoever has left the course is still there if they have work or a mark.
        self._students = [(m, own) for m, own in everyone if m.active or own.attempts or own.marks]
        folders = Paths()
        self._folders = {
            m.pk: folders.take([f"{m.user.username} {m.name}"]) for m, _ in self._students
        }

    def files(self) -> Iterator[Entry]:
        yield ["marks.csv"], write_sheet(self._mark_rows()), self._now
        yield ["rubric.csv"], write_sheet(self._rubric_rows()), self._now
        for student, own in self._students:
            for parts, data, time in self._work(student, own):
                yield ["students", self._folders[student.pk], *parts], data, time

    def _work(self, student: Member, own: Standing) -> Iterator[Entry]:
        for attempt in own.attempts:
            folder = f"attempt-{attempt.number}"
            if attempt.sender_id != student.pk:
                folder += f" by {self._usernames[attempt.sender_id]}"
            for parts, data, time in handed_in(attempt, self._files[attempt.id]):
                yield [folder, *parts], data, time
        attached = [each for attempt in own.attempts for each in self._attachments[attempt.id]]
        attached.sort(key=lambda each: -each.pk)
        for item in self._items:
            for age, each in enumerate(x for x in attached if x.item_id == item.pk):
                parts = ["items", item.name, *["earlier"] * bool(age), each.name]
                yield parts, read_blob(each.content_id), each.received_at
        if own.counted and (report := self._report(student, own.counted.id)):
            yield ["report.html"], report, self._now

    def _report(self, student: Member, submission_id: int) -> bytes:
        submission = Submission.objects.get(pk=submission_id)
        result = results.full_result(submission)
        if result is None:
            return b""
        if submission.reviewed or submission.score_override is not None:
            result = confirm_score(result)
        with speaking(self._locale):
            return render_report(result, student=student.name, staff=True).encode(errors="replace")

    def _mark_rows(self) -> Iterator[Cells]:
        header: Cells = ["username", "name", "student id", "section", "enrolled", "folder"]
        header += ["attempt", "days late", "attempt points"]
        for item in self._items:
            header += [item.name]
            header += [f"{item.name}: {x}" for x in ("lines", "extra points", "comment", "marker")]
        yield [*header, "grade", "released grade"]
        for student, own in self._students:
            row: Cells = [student.user.username, student.name, student.student_id, student.section]
            row += ["yes" if student.active else "no"]
            row += [self._folders[student.pk] if own.attempts else ""]
            counted = own.counted
            row += [counted.number, counted.days_late, counted.points] if counted else [None] * 3
            for item in self._items:
                row += self._mark_cells(item, student)
            yield [*row, own.total, own.released.total]

    def _mark_cells(self, item: MarkedItem, student: Member) -> Cells:
        mark = self._marks.get((item.pk, student.pk))
        if mark is None:
            return [None] * 5
        lines = "\n".join(f"{line.text} ({signed(line.points)})" for line in mark.lines.all())
        marker = mark.marker.name if mark.marker else ""
        return [mark.points, lines, mark.extra_points or None, mark.reason, marker]

    def _rubric_rows(self) -> Iterator[Cells]:
        yield ["item", "out of", "starts at", "line", "points"]
        for item in self._items:
            for line in item.lines.all():
                yield [item.name, item.points, starting_points(item), line.text, line.points]


def handed_in(attempt: Attempt, files: Sequence[SubmittedFile]) -> Iterator[Entry]:
    for file in files:
        yield file.name.split("/"), read_blob(file.content_id), file.received_at
    # An attempt received by 0.1.0 has its program, but not the files as they came.
    if not any(file.received_at == attempt.received_at for file in files):
        for name, data in storage.files(Submission.objects.get(pk=attempt.id).archive).items():
            yield name.split("/"), data, attempt.received_at


def read_blob(blob_id: int) -> bytes:
    """Not through the row's own attribute, which would keep every file in memory."""
    return Blob.objects.get(pk=blob_id).read()
