"""Fills in one column of the teacher's own Canvas gradebook or Moodle worksheet."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from judge.classroom.students import Layout, Student
from judge.core.errors import Flaw, ProblemError
from judge.files.sheets import Row, Sheet, heading, read_unnamed_sheet
from judge.reports.text import points

_ASSIGNMENT = re.compile(r"(?P<title>.*?)\s*\((?P<id>\d+)\)", re.DOTALL)
_PARTICIPANT = re.compile(r"(?P<word>\D+)(?P<id>\d+)")
_POINTS = re.compile(r"\d+((?P<mark>[.,])\d+)?")
_CANVAS_NAMES = ("student", "id", "sisuserid", "sisloginid", "integrationid")
_KEPT = {"ex": "excused", "n/a": "not assigned this work"}


@dataclass(frozen=True)
class Filled:
    data: bytes
    count: int
    remarks: tuple[str, ...]
    """Whoever was not filled in, and why; and each grade that was replaced."""


@dataclass(frozen=True)
class Gradebook:
    sheet: Sheet
    layout: Layout
    rows: tuple[Row, ...]
    id_column: int
    name_columns: tuple[int, ...]
    """Those that say who a row is, the most readable first."""
    grade_column: int
    maximum: str
    """As the file writes it."""

    @property
    def max_score(self) -> float:
        """0 if the file does not say."""
        return _number(self.maximum) or 0.0

    @property
    def decimal_mark(self) -> str:
        """A spreadsheet saves 100,00 as 100, so other cells may have to show it."""
        cells = chain([self.maximum], *(row.cells for row in self.sheet.rows))
        numbers = filter(None, map(_POINTS.fullmatch, cells))
        return next((number["mark"] for number in numbers if number["mark"]), ".")

    def late(self, students: Collection[Student]) -> set[str]:
        """Moodle marks late work only in the worksheet's status, and in its own language."""
        status = _position(self.sheet.header, "status")
        rows = self._match(students)[0]
        return {name for name, row in rows.items() if status and " late" in row[status].lower()}

    def fill(
        self, students: Collection[Student], scores: Mapping[str, float], factor: float = 1
    ) -> Filled:
        rows, remarks = self._match(students)
        cells, mark = {}, self.decimal_mark
        for name, row in rows.items():
            old = row[self.grade_column]
            if name not in scores:
                remarks.append(f"{name} is not filled in: the judge failed to grade the work.")
            elif old.casefold() in _KEPT:
                remarks.append(f"{name} is not filled in: {_KEPT[old.casefold()]} ({old}).")
            else:
                grade = points(scores[name] * factor)
                if old and _number(old) != float(grade):
                    remarks.append(f"{name}: {grade} replaces {old}.")
                cells[row.number] = {self.grade_column: grade.replace(".", mark)}
        matched = {row.number for row in rows.values()}
        remarks += [
            f"Row {row.number} ({row[self.name_columns[0]]}) has no submission; it is unchanged."
            for row in self.rows
            if row.number not in matched
        ]
        return Filled(self.sheet.filled(cells), len(cells), tuple(remarks))

    def _match(self, students: Collection[Student]) -> tuple[dict[str, Row], list[str]]:
        """The row of each student who has exactly one, to themselves; and why others have none."""
        by_id: dict[str, list[Row]] = defaultdict(list)
        by_name: dict[str, list[Row]] = defaultdict(list)
        for row in self.rows:
            by_id[re.sub(r"^\D+|[.,]0+$", "", _folded(row[self.id_column]))].append(row)
            for name in {_folded(row[column]) for column in self.name_columns} - {""}:
                by_name[name].append(row)
        # A Moodle group's folder carries the group's id, which may equal some participant's.
        ids_hold = self.layout is Layout.CANVAS or any(
            self._names_agree(student, row) for student in students for row in by_id[student.id]
        )
        found = {
            student.name: by_name[_folded(student.person)]
            if student.layout is Layout.PLAIN
            else by_id[student.id]
            for student in students
        }
        claims = Counter(row.number for rows in found.values() for row in rows)
        matched, remarks = {}, []
        for student in students:
            name, rows = student.name, found[student.name]
            if not rows:
                remarks.append(f"{name} is not filled in: no row matches.")
            elif student.layout is Layout.MOODLE and not ids_hold:
                remarks.append(f"{name} is not filled in: row {rows[0].number} has another name.")
            elif len(rows) > 1:
                numbers = " and ".join(str(row.number) for row in rows)
                remarks.append(f"{name} is not filled in: rows {numbers} match equally.")
            elif claims[rows[0].number] > 1:
                remarks.append(f"{name} is not filled in: row {rows[0].number} fits another too.")
            else:
                matched[name] = rows[0]
        return matched, remarks

    def _names_agree(self, student: Student, row: Row) -> bool:
        """In any order, since a site may put the family name first in one place only."""
        names = [sorted(heading(_folded(row[column]))) for column in self.name_columns]
        person = heading(_folded(student.person))
        return sorted(person) in names or sorted(person + student.id) in names


def read_gradebook(
    data: bytes, file: str, column: str = "", titles: Sequence[str] = ()
) -> Gradebook:
    """`column` is the teacher's choice; without one, an assignment with one of `titles` is it."""
    sheet = read_unnamed_sheet(data, file, _header_fit)
    if sheet is None:
        message = "This is neither a Canvas gradebook nor a Moodle grading worksheet."
        remedy = "Use Canvas's Grades > Export, or Moodle's Download grading worksheet."
        raise ProblemError([Flaw(file, None, message, remedy)])
    if _is_canvas(sheet.header.cells):
        return _canvas(sheet, column, titles)
    return _moodle(sheet, column)


def _is_canvas(cells: Sequence[str]) -> bool:
    names = set(map(heading, cells))
    return "id" in names and bool(names & {"student", "lastname"})


def _header_fit(cells: Sequence[str], below: Sequence[str]) -> int:
    if _is_canvas(cells) or {"identifier", "grade"} <= set(map(heading, cells)):
        return 2
    # In any language, a worksheet's first column holds "Participant 123" or the like.
    is_wide = sum(map(bool, cells)) >= 4 and len(below) >= 4
    return is_wide and bool(_PARTICIPANT.fullmatch(below[0])) and not re.search(r"\d", cells[0])


def _canvas(sheet: Sheet, column: str, titles: Sequence[str]) -> Gradebook:
    header = sheet.header
    if _position(header, "section") is None:
        message = "There is no Section column, without which Canvas refuses the file."
        raise ProblemError([sheet.flaw(header, message, "Export the gradebook again.")])
    assignments = {
        index: {heading(text) for text in (cell, match["title"], match["id"])}
        for index, cell in enumerate(header.cells)
        if (match := _ASSIGNMENT.fullmatch(_folded(cell)))
        and not re.search(r"(current|final) (score|points|grade)", cell, re.IGNORECASE)
    }
    wanted = set(map(heading, [column] if column else titles))
    chosen = [index for index, names in assignments.items() if names & wanted]
    grade = _only(sheet, chosen or ([] if column else list(assignments)), list(assignments))
    id_column = _position(header, "id") or 0
    names = tuple(i for name in _CANVAS_NAMES if (i := _position(header, name)) is not None)
    limits = [row for row in sheet.rows if "pointspossible" in map(heading, row.cells)]
    rows = tuple(row for row in sheet.rows if row not in limits and any(row[i] for i in names))
    maximum = limits[0][grade] if limits else ""
    return Gradebook(sheet, Layout.CANVAS, rows, id_column, names, grade, maximum)


def _moodle(sheet: Sheet, column: str) -> Gradebook:
    header = sheet.header
    id_column = _position(header, "identifier") or 0
    rows = tuple(row for row in sheet.rows if _PARTICIPANT.fullmatch(row[id_column]))
    # Whatever they are called, the grade stands before a maximum that is the same for all.
    maxima = {
        index: rows[0][index]
        for index in range(len(header.cells) if rows else 0)
        if _number(rows[0][index]) and len({_number(row[index]) for row in rows}) == 1
    }
    by_look = [
        index - 1
        for index in maxima
        if index - 1 != id_column and all(_is_grade(row[index - 1]) for row in rows)
    ]
    named = _position(header, heading(column or "grade"))
    chosen = [named] if named is not None else [] if column else by_look
    grade = _only(sheet, chosen, by_look)
    maximum = maxima.get(_position(header, "maximumgrade") or grade + 1, "")
    if not maximum and _position(header, "scale") is not None:
        message = "This assignment is graded on a scale, not in points."
        raise ProblemError([sheet.flaw(header, message, "Set its grade type to Point.")])
    names = [_position(header, "fullname"), *range(1, grade), id_column]
    columns = tuple(index for index in names if index is not None)
    return Gradebook(sheet, Layout.MOODLE, rows, id_column, columns, grade, maximum)


def _only(sheet: Sheet, chosen: Sequence[int], choices: Sequence[int]) -> int:
    if len(chosen) == 1:
        return chosen[0]
    listed = ", ".join(repr(sheet.header[index]) for index in choices)
    remedy = f"Name one with --column: {listed}." if choices else "It has no column for points."
    raise ProblemError([sheet.flaw(sheet.header, "Cannot tell which column to fill in.", remedy)])


def _position(header: Row, name: str) -> int | None:
    return next((i for i, cell in enumerate(header.cells) if heading(cell) == name), None)


def _is_grade(cell: str) -> bool:
    return not cell or _number(cell) is not None


def _number(cell: str) -> float | None:
    """Neither system groups thousands in these files, so any mark is the decimal one."""
    return float(_folded(cell).replace(",", ".")) if _POINTS.fullmatch(_folded(cell)) else None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()
