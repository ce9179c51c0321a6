"""Writes scores into a gradebook, and lists whatever staff should check."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from judge.classroom.gradebook.formats import Gradebook, cell_number, folded
from judge.classroom.gradebook.matching import match_students
from judge.classroom.students import Student
from judge.core.messages import Message
from judge.core.text import points

_KEPT = {"ex": "gradebook.excused", "exempt": "gradebook.excused", "n/a": "gradebook.not_assigned"}
_NOT_GRADED_YET = re.compile(r"(needs (grading|marking)|in progress)?")
_LATE = re.compile(r"\b(late|zu spät|später|en retard|después)\b|迟|之后")


@dataclass(frozen=True)
class Filled:
    data: bytes
    count: int
    remarks: tuple[Message, ...]
    """Whoever was not filled in, and why; and each grade that was replaced."""


def late_students(book: Gradebook, students: Collection[Student]) -> set[str]:
    """Moodle marks late work only in the worksheet's status, and in its own language."""
    matched, _ = match_students(book, students)
    return {
        name
        for name, people in matched.items()
        if any(_LATE.search(folded(person.status)) for person in people)
    }


def fill_gradebook(
    book: Gradebook, students: Collection[Student], scores: Mapping[str, float], factor: float = 1
) -> Filled:
    matched, remarks = match_students(book, students)
    cells = {}
    for submission, people in matched.items():
        if submission not in scores:
            remarks.append(Message("gradebook.not_graded", name=submission))
            continue
        grade = points(scores[submission] * factor)
        for person in people:
            name = submission if len(people) == 1 else f"{submission} ({person.label})"
            old = person.row[book.grade_column]
            if folded(old) in _KEPT:
                remarks.append(Message(_KEPT[folded(old)], name=name, cell=old))
                continue
            if not _NOT_GRADED_YET.fullmatch(folded(old)) and cell_number(old) != float(grade):
                remarks.append(Message("gradebook.replaced", name=name, new=grade, old=old))
            cells[person.row.number] = {book.grade_column: float(grade)}
    rows = {person.row.number for people in matched.values() for person in people}
    remarks += [
        Message("gradebook.no_submission", row=person.row.number, person=person.label)
        for person in book.people
        if person.row.number not in rows
    ]
    return Filled(book.sheet.filled(cells, book.decimal_mark), len(cells), tuple(remarks))
