"""Reads the gradebook of Canvas, Moodle, Blackboard or Brightspace: who is in it, and where."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from judge.classroom.students import Layout
from judge.core.errors import Flaw, ProblemError
from judge.core.messages import Message
from judge.files.headings import GROUP_HEADINGS, PERSON_COLUMNS, heading
from judge.files.sheets import Row, Sheet, find_table

_POINTS = re.compile(r"\d+((?P<mark>[.,])\d+)?([eE][+-]?\d{1,2})?")
_PARTICIPANT = re.compile(r"\D+(?P<id>\d+)")
_CANVAS_COLUMN = re.compile(r"(?P<title>.*?)\s*\((?P<id>\d+)\)", re.DOTALL)
_CANVAS_TOTAL = re.compile(r"(current|final) (score|points|grade)")
# Lab 1 [Total Pts: 100 Score] |1234
_BLACKBOARD_COLUMN = re.compile(
    r"(?P<title>.*?)\s*\[[^\[\]:]*:\s*(?P<maximum>[\d.,]*)(?P<kind>[^\[\]]*)\]\s*(\|(?P<id>\d+))?"
)
_BLACKBOARD_NOT_POINTS = re.compile("percent|letter|complete|text")
# Lab 1 Points Grade <Numeric MaxPoints:100 Weight:10>
_BRIGHTSPACE_COLUMN = re.compile(
    r"(?P<title>.*?) points grade(\s*<numeric maxpoints:(?P<maximum>[\d.,]+)[^>]*>)?"
)
_MOODLE_GRADE = ("grade", "Bewertung", "Note", "Calificación", "成绩", "評点")
_MOODLE_STATUS = ("status", "Statut", "Estado", "状态", "狀態", "ステータス")
_MOODLE_SCALE = ("scale", "Skala", "Barème", "Escala", "量表")


@dataclass(frozen=True)
class Person:
    """One student's row."""

    row: Row
    names: tuple[str, ...]
    """The full name, in each order that it may be written in."""
    logins: tuple[str, ...]
    """What else is theirs alone: a username, a student number, an address."""
    system_id: str = ""
    """Canvas's user id or Moodle's participant id, which mean nothing in another system."""
    status: str = ""

    @property
    def label(self) -> str:
        return next(iter((*self.names, *self.logins)), self.system_id)


@dataclass(frozen=True)
class Gradebook:
    sheet: Sheet
    layout: Layout
    people: tuple[Person, ...]
    grade_column: int
    maximum: str
    """As the file writes it."""
    group_columns: tuple[int, ...] = ()
    """Moodle's Group column; or, if no heading is known as that, each column that could be it."""

    @property
    def has_group_heading(self) -> bool:
        return bool(_positions(self.sheet.header, GROUP_HEADINGS))

    @property
    def column_title(self) -> str:
        return self.sheet.header[self.grade_column]

    @property
    def max_score(self) -> float:
        """0 if the file does not say."""
        return cell_number(self.maximum) or 0.0

    @property
    def decimal_mark(self) -> str:
        """A spreadsheet saves 100,00 as 100, so other cells may have to show it."""
        cells = chain([self.maximum], *(row.cells for row in self.sheet.rows))
        numbers = filter(None, map(_POINTS.fullmatch, cells))
        return next((number["mark"] for number in numbers if number["mark"]), ".")


def read_gradebook(
    data: bytes,
    file: str,
    column: str = "",
    titles: Sequence[str] = (),
    encoding: str | None = None,
) -> Gradebook:
    """`column` is the teacher's choice; without one, an assignment with one of `titles` is it."""
    sheet = find_table(data, file, _header_score, encoding)
    if sheet is None:
        raise ProblemError([Flaw(file, None, Message("gradebook.unknown_format"))])
    layout = _system(sheet.header.cells)
    if layout is Layout.CANVAS:
        return _canvas(sheet, column, titles)
    if layout in (Layout.BLACKBOARD, Layout.BRIGHTSPACE):
        return _blackboard_or_brightspace(sheet, layout, column, titles)
    return _moodle(sheet, column)


def cell_number(cell: str) -> float | None:
    """No system groups thousands in these files, so any mark is the decimal one."""
    return float(folded(cell).replace(",", ".")) if _POINTS.fullmatch(folded(cell)) else None


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _system(header: Sequence[str]) -> Layout | None:
    names = set(map(heading, header))
    if "endoflineindicator" in names:
        return Layout.BRIGHTSPACE
    if "id" in names and names & {"student", "lastname"}:
        return Layout.CANVAS
    if {"identifier", "grade"} <= names:
        return Layout.MOODLE
    has_username = any(heading(name) in names for name in ("username", *PERSON_COLUMNS["username"]))
    if has_username and any(_BLACKBOARD_COLUMN.fullmatch(folded(cell)) for cell in header):
        return Layout.BLACKBOARD
    return None


def _header_score(cells: Sequence[str], below: Sequence[str]) -> int:
    if _system(cells):
        return 2
    # In any language, a worksheet's first column holds "Participant 123" or the like.
    is_wide = sum(map(bool, cells)) >= 4 and len(below) >= 4
    return is_wide and bool(_PARTICIPANT.fullmatch(below[0])) and not re.search(r"\d", cells[0])


def _canvas(sheet: Sheet, column: str, titles: Sequence[str]) -> Gradebook:
    header = sheet.header
    if not _positions(header, ["section"]):
        raise ProblemError([sheet.flaw(header, Message("gradebook.no_section_column"))])
    assignments = {
        index: match
        for index, cell in enumerate(map(folded, header.cells))
        if (match := _CANVAS_COLUMN.fullmatch(cell)) and not _CANVAS_TOTAL.search(cell)
    }
    grade = _assignment_column(sheet, assignments, column, titles)
    people = _people(header, sheet.rows, _positions(header, ["id"])[0])
    # "Points Possible", in any language, has no id and stands above the students, unless sorted.
    students = tuple(person for person in people if person.system_id or person.logins)
    first = students[0].row.number if students else 0
    maxima = (
        row[grade]
        for row in sheet.rows
        if cell_number(row[grade]) is not None
        and (row.number < first or any(folded(cell) == "points possible" for cell in row.cells))
    )
    return Gradebook(sheet, Layout.CANVAS, students, grade, next(maxima, ""))


def _blackboard_or_brightspace(
    sheet: Sheet, layout: Layout, column: str, titles: Sequence[str]
) -> Gradebook:
    """Both give an assignment's maximum in its heading."""
    pattern = _BLACKBOARD_COLUMN if layout is Layout.BLACKBOARD else _BRIGHTSPACE_COLUMN
    assignments = {
        index: match
        for index, cell in enumerate(sheet.header.cells)
        if (match := pattern.fullmatch(folded(cell)))
        # A total that Blackboard works out is "up to" a number, and takes no grades.
        and match["maximum"] != ""
        and not _BLACKBOARD_NOT_POINTS.search(match.groupdict().get("kind", ""))
    }
    grade = _assignment_column(sheet, assignments, column, titles)
    people = _people(sheet.header, sheet.rows)
    return Gradebook(sheet, layout, people, grade, assignments[grade]["maximum"] or "")


def _people(header: Row, rows: Sequence[Row], id_column: int | None = None) -> tuple[Person, ...]:
    at = {key: _positions(header, (key, *names)) for key, names in PERSON_COLUMNS.items()}
    logins = (
        at["username"] + at["student id"] + at["email"] + _positions(header, ["integration id"])
    )
    people = []
    for row in rows:
        names = _cells(row, at["name"])
        if parts := _cells(row, at["first name"] + at["last name"]):
            names += (" ".join(parts), " ".join(parts[::-1]), ", ".join(parts[::-1]))
        # Brightspace puts # before an id, and a spreadsheet may put .0 after one.
        own = tuple(login.removeprefix("#") for login in _cells(row, logins) if login != "#")
        system_id = "" if id_column is None else re.sub(r"[.,]0+$", "", folded(row[id_column]))
        people.append(Person(row, names, own, system_id))
    return tuple(person for person in people if person.label)


def _moodle(sheet: Sheet, column: str) -> Gradebook:
    """The columns are: identifier, name, address and the like, status, group, grade, maximum."""
    header = sheet.header
    identifier = next(iter(_positions(header, ["identifier"])), 0)
    ids = {row.number: _PARTICIPANT.fullmatch(folded(row[identifier])) for row in sheet.rows}
    rows = [row for row in sheet.rows if ids[row.number]]
    grade, maximum = _moodle_grade_column(sheet, rows, identifier, column)
    status = _positions(header, _MOODLE_STATUS)
    groups = _positions(header, GROUP_HEADINGS)
    others = [i for i in range(identifier + 1, grade) if i not in status + groups]
    # After the status come the marker's name and dates, which are not the student's own.
    own = [index for index in others if not status or index < status[0]]
    names = _positions(header, ("name", *PERSON_COLUMNS["name"])) or own[:1]
    logins = [index for index in own if index not in names]
    people = tuple(
        Person(
            row,
            _cells(row, [*names, identifier]),
            _cells(row, logins),
            match["id"],
            " ".join(_cells(row, status)),
        )
        for row in rows
        if (match := ids[row.number])
    )
    groups = groups or [i for i in others if i not in names and (not status or i > status[0])]
    return Gradebook(sheet, Layout.MOODLE, people, grade, maximum, tuple(groups))


def _moodle_grade_column(
    sheet: Sheet, rows: Sequence[Row], identifier: int, column: str
) -> tuple[int, str]:
    """Its position and its maximum."""
    header = sheet.header
    # Whatever they are called, the grade stands before a maximum that is the same for all.
    maxima = {
        index: rows[0][index]
        for index in range(len(header.cells) if rows else 0)
        if cell_number(rows[0][index]) and len({cell_number(row[index]) for row in rows}) == 1
    }
    possible = [
        index - 1
        for index in maxima
        if index - 1 != identifier
        and all(not row[index - 1] or cell_number(row[index - 1]) is not None for row in rows)
    ]
    named = _positions(header, [column] if column else _MOODLE_GRADE)[:1]
    grade = _only(sheet, named or ([] if column else possible), possible)
    maximum = maxima.get(next(iter(_positions(header, ["maximum grade"])), grade + 1), "")
    if not maximum and _positions(header, _MOODLE_SCALE):
        raise ProblemError([sheet.flaw(header, Message("gradebook.graded_on_scale"))])
    return grade, maximum


def _assignment_column(
    sheet: Sheet, assignments: Mapping[int, re.Match[str]], column: str, titles: Sequence[str]
) -> int:
    wanted = set(map(heading, [column] if column else titles)) - {""}
    chosen = [
        index
        for index, match in assignments.items()
        if wanted & set(map(heading, (match[0], match["title"], match.groupdict().get("id") or "")))
    ]
    return _only(sheet, chosen or ([] if column else list(assignments)), list(assignments))


def _only(sheet: Sheet, chosen: Sequence[int], choices: Sequence[int]) -> int:
    if len(chosen) == 1:
        return chosen[0]
    message = Message("gradebook.no_points_column")
    if choices:
        message = Message("gradebook.which_column", titles=[repr(sheet.header[i]) for i in choices])
    raise ProblemError([sheet.flaw(sheet.header, message)])


def _positions(header: Row, names: Collection[str]) -> list[int]:
    wanted = set(map(heading, names))
    return [index for index, cell in enumerate(header.cells) if heading(cell) in wanted]


def _cells(row: Row, positions: Sequence[int]) -> tuple[str, ...]:
    return tuple(row[index] for index in positions if row[index])
