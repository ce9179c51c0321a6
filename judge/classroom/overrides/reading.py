"""Reads overrides.csv, and checks each row against the problem and the class."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from judge.classroom.overrides.applying import (
    ADJUSTMENT,
    Override,
    Overrides,
    ScoreDecision,
    SpeedDecision,
    Unsettled,
)
from judge.classroom.students import Student
from judge.core.errors import Flaw, ProblemError
from judge.core.messages import Message
from judge.core.terms import Rule, RuleVerdict
from judge.files.headings import heading
from judge.files.sheets import Row, parse_number, read_sheet, write_sheet
from judge.grading.review import ReviewKind
from judge.problems.model import ANSWERS, SPEED, Problem

_COLUMNS: Mapping[str, Sequence[str]] = {
    "student": (),
    "task": (),
    "item": ("rule",),
    "value": ("verdict", "points"),
    "reason": ("comment",),
    "checksum": (),
}
_ALL_STUDENTS = "*"
_RULES = {heading(rule): rule for rule in Rule}
_YES_OR_NO = {"yes": True, "no": False}
_KEEP_SCORE = "keep"


def blank_overrides(rows: Iterable[tuple[str, Unsettled, str]]) -> bytes:
    """A row to fill in for each student, open question and checksum."""
    body = [
        (student, each.task, each.item, "", "", checksum if each.about_code else "")
        for student, each, checksum in rows
    ]
    return write_sheet([tuple(_COLUMNS), *body])


def load_overrides(
    path: Path, problem: Problem, students: Collection[Student], encoding: str | None = None
) -> Overrides:
    """From the CSV file at `path`, or from the workbook that Save As has left beside it."""
    found = [
        read_overrides(file.read_bytes(), str(file), problem, students, encoding)
        for file in (path, path.with_suffix(".xlsx"))
        if file.exists()
    ]
    decided = [each for each in found if each.items or each.by_student]
    if len(decided) > 1:
        message = Message("overrides.two_files", other=decided[1].file)
        raise ProblemError([Flaw(str(path), None, message)])
    return (decided or found or [Overrides()])[-1]


def read_overrides(
    data: bytes,
    file: str,
    problem: Problem,
    students: Collection[Student],
    encoding: str | None = None,
) -> Overrides:
    """Every row that has a value, or a ProblemError that lists every row at fault."""
    if not data.strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"):
        return Overrides()
    sheet = read_sheet(data, file, _COLUMNS, ("student", "item", "value"), encoding)
    rows = [row for row in sheet.rows if row["value"]]
    rows.sort(key=lambda row: row["student"] != _ALL_STUDENTS)
    names = _StudentNames(students)
    items: dict[str, float] = {}
    by_student: dict[str, list[Override]] = defaultdict(list)
    flaws = []
    for row in rows:
        try:
            if row["student"] == _ALL_STUDENTS:
                items |= _declared_item(row, items)
            else:
                _add(by_student[names.find(row["student"])], _override(row, problem, items))
        except ValueError as error:
            flaws.append(sheet.flaw(row, error.args[0]))
    if flaws:
        raise ProblemError(sorted(flaws, key=lambda flaw: flaw.line or 0))
    return Overrides(items, dict(by_student), Path(file).name, sheet.encoding_notes)


class _StudentNames:
    """A student as written in grades.csv; failing that, by whatever fits only one."""

    def __init__(self, students: Collection[Student]) -> None:
        self._exact = {student.name for student in students}
        self._loose: dict[str, set[str]] = defaultdict(set)
        for student in students:
            for alias in filter(None, (student.name, student.person, student.id, student.email)):
                self._loose[self._key(alias)].add(student.name)

    @staticmethod
    def _key(name: str) -> str:
        # A spreadsheet drops the zeros that a student number starts with, and may add .0 to it.
        name = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
        return re.sub(r"^0*(\d+)([.,]0+)?$", r"\1", name)

    def find(self, name: str) -> str:
        found = [name] if name in self._exact else sorted(self._loose[self._key(name)])
        if len(found) == 1:
            return found[0]
        if re.fullmatch(r"\d[.,]\d+E\+\d+", name, re.IGNORECASE):
            raise ValueError(Message("overrides.rounded_id", name=name))
        if found:
            raise ValueError(Message("overrides.several_students", name=name, students=found))
        raise ValueError(Message("overrides.no_student", name=name))


def _declared_item(row: Row, items: Mapping[str, float]) -> dict[str, float]:
    item, name = row["item"], heading(row["item"])
    if not name or name in (*_RULES, ADJUSTMENT, ANSWERS, SPEED):
        raise ValueError(Message("overrides.cannot_declare", item=item))
    if name in map(heading, items):
        raise ValueError(Message("overrides.declared_twice", item=item))
    most = round(parse_number(row["value"]), 2)
    if most <= 0:
        raise ValueError(Message("overrides.no_full_marks", item=item))
    return {item: most}


def _override(row: Row, problem: Problem, items: Mapping[str, float]) -> Override:
    name, word = heading(row["item"]), heading(row["value"])
    by_hand = {heading(item): item for item in (*items, ADJUSTMENT)}
    value: RuleVerdict | SpeedDecision | ScoreDecision | float
    task = ""
    if name in _RULES:
        item: str = _RULES[name]
        task = _task(row, item, [each.name for each in problem.tasks if item in each.requires])
        if word not in (RuleVerdict.USED, RuleVerdict.VIOLATED):
            raise ValueError(Message("overrides.not_a_verdict", value=row["value"]))
        value = RuleVerdict(word)
    elif name == SPEED:
        item = SPEED
        task = _task(row, item, [each.name for each in problem.tasks if each.speed])
        if word not in _YES_OR_NO:
            raise ValueError(Message("overrides.not_yes_or_no", value=row["value"]))
        value = SpeedDecision(_YES_OR_NO[word])
    elif name in by_hand:
        item = by_hand[name]
        value = _points(row, item, items.get(item))
    elif name in (ReviewKind.UNREADABLE, ReviewKind.INTERRUPTED, ReviewKind.ADAPTER):
        item = name
        if word != _KEEP_SCORE and not re.search(r"\d", word):
            raise ValueError(Message("overrides.not_keep_or_points", item=item, value=row["value"]))
        points = None if word == _KEEP_SCORE else _points(row, item, problem.max_score)
        value = ScoreDecision(points)
    else:
        raise ValueError(Message("overrides.unknown_item", item=row["item"]))
    return Override(row.number, task, item, value, row["reason"], row["checksum"].lower())


def _points(row: Row, item: str, most: float | None) -> float:
    points = round(parse_number(row["value"]), 2)
    if most is not None and not 0 <= points <= most:
        raise ValueError(Message("overrides.out_of_range", item=item, most=most, points=points))
    return points


def _task(row: Row, item: str, tasks: Sequence[str]) -> str:
    """Which of the `tasks` that have this item the row means. With only one, it need not say."""
    given = row["task"]
    loosely = [name for name in tasks if heading(given) in ("", heading(name))]
    found = [given] if given in tasks else loosely
    if len(found) == 1:
        return found[0]
    if not tasks:
        raise ValueError(Message("overrides.no_task", item=item))
    raise ValueError(Message("overrides.which_task", item=item, tasks=tasks))


def _add(earlier: list[Override], new: Override) -> None:
    for old in earlier:
        if old.checksum and new.checksum and old.checksum != new.checksum:
            continue
        if (old.task, old.item) == (new.task, new.item):
            raise ValueError(Message("overrides.given_twice", row=old.row, item=new.item))
        scores = {each.value.points for each in (old, new) if isinstance(each.value, ScoreDecision)}
        if len(scores - {None}) > 1:
            raise ValueError(Message("overrides.two_scores", row=old.row))
    earlier.append(new)
