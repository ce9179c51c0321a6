"""All of an assignment's files, reports and marks as one zip, sent while it is being made."""

import io
import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any

from django.utils import timezone

from judge.core.locales import current_locale
from judge.course.grades.standings import Standing, Standings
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
from judge.files.sheets import write_sheet
from judge.grading.scoring import confirm_score
from judge.reports.html import render_report

Cells = list[str | float | None]
_File = tuple[Sequence[str], bytes, datetime]
"""The parts of its path, its content, and its time."""

_LONGEST_NAME_BYTES = 120
_DEEPEST = 8
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)


def safe_name(name: str) -> str:
    """One part of a path, which unpacks as just that on Windows, macOS and Linux."""
    name = unicodedata.normalize("NFC", name)
    name = "".join(c if c.isprintable() and c not in '<>:"/\\|?*' else "_" for c in name)
    if len(name.encode()) > _LONGEST_NAME_BYTES:
        suffix = PurePosixPath(name).suffix[:10]
        room = _LONGEST_NAME_BYTES - len(suffix.encode())
        name = name.encode()[:room].decode(errors="ignore") + suffix
    name = name.strip().rstrip(". ")
    return f"_{name}" if not name or name.startswith("-") or _DEVICE.match(name) else name


class _Paths:
    """Gives each file a path of its own, also where letter case makes no difference."""

    def __init__(self) -> None:
        self._files: set[str] = set()
        self._folders: set[str] = set()

    def take(self, parts: Sequence[str]) -> str:
        *folders, last = map(safe_name, parts)
        above = ""
        for folder in folders[:_DEEPEST]:
            above = _free(above, folder, self._files)
            self._folders.add(above.casefold())
            above += "/"
        path = _free(above, last, self._files, self._folders)
        self._files.add(path.casefold())
        return path


def _free(folder: str, name: str, *taken: set[str]) -> str:
    path, number, split = folder + name, 1, PurePosixPath(name)
    while any(path.casefold() in each for each in taken):
        number += 1
        path = f"{folder}{split.stem} ({number}){split.suffix}"
    return path


class _Pipe(io.RawIOBase):
    """It cannot seek, so that `zipfile` never goes back to what has been sent."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, data: Any) -> int:
        self._chunks.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)


def stream(assignment: Assignment) -> Iterator[bytes]:
    """It holds one file at a time in memory."""
    # The server reads on after the request's language has been put away.
    return _zipped(_Export(assignment, current_locale()).files(), assignment)


def _zipped(files: Iterator[_File], assignment: Assignment) -> Iterator[bytes]:
    pipe, paths = _Pipe(), _Paths()
    with zipfile.ZipFile(pipe, "w") as archive:
        for parts, data, time in files:
            local = time.astimezone(assignment.course.zone).timetuple()[:6]
            entry = zipfile.ZipInfo(paths.take(parts), local)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=1)
            yield pipe.drain()
    yield pipe.drain()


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
        folders = _Paths()
        self._folders = {
            m.pk: folders.take([f"{m.user.username} {m.name}"]) for m, _ in self._students
        }

    def files(self) -> Iterator[_File]:
        yield ["marks.csv"], write_sheet(self._mark_rows()), self._now
        yield ["rubric.csv"], write_sheet(self._rubric_rows()), self._now
        for student, own in self._students:
            for parts, data, time in self._work(student, own):
                yield ["students", self._folders[student.pk], *parts], data, time

    def _work(self, student: Member, own: Standing) -> Iterator[_File]:
        for attempt in own.attempts:
            folder = f"attempt-{attempt.number}"
            if attempt.sender_id != student.pk:
                folder += f" by {self._usernames[attempt.sender_id]}"
            for file in self._files[attempt.id]:
                yield [folder, *file.name.split("/")], _read(file.content_id), file.received_at
            # An attempt received by 0.1.0 has its program, but not the files as they came.
            if not any(x.received_at == attempt.received_at for x in self._files[attempt.id]):
                archive = Submission.objects.get(pk=attempt.id).archive
                for name, data in storage.files(archive).items():
                    yield [folder, *name.split("/")], data, attempt.received_at
        attached = [each for attempt in own.attempts for each in self._attachments[attempt.id]]
        attached.sort(key=lambda each: -each.pk)
        for item in self._items:
            for age, each in enumerate(x for x in attached if x.item_id == item.pk):
                parts = ["items", item.name, *["earlier"] * bool(age), each.name]
                yield parts, _read(each.content_id), each.received_at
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


def _read(blob_id: int) -> bytes:
    """Not through the row's own attribute, which would keep every file in memory."""
    return Blob.objects.get(pk=blob_id).read()
