"""Brightspace's download of an assignment: `userid-assignmentid - Name - TIME`.

That is a folder, or is followed by ` - file`. The time is written in the teacher's language.
"""

import re
from collections import defaultdict
from collections.abc import Collection

from judge.classroom.students.attempts import Attempt, with_attempts
from judge.classroom.students.directory import Directory
from judge.classroom.students.model import ClassList, Layout, LayoutError, Student
from judge.core.messages import Message

_CLOCK = (
    r"(?P<hour>\d\d?)(?:[:_.h-]| h )?(?P<minute>\d\d)(?:\s?(?P<half>[AaPp])\.?\s?[Mm]\.?| Uhr)?"
)
_NAME = re.compile(
    r"(?P<user>\d+)-(?P<assignment>\d+) - (?P<person>[^/]+?) ?- "
    rf"(?P<time>(?P<day>(?=.{{0,25}}20\d\d)(?:(?! - )[^/]){{6,40}}?),?\s{_CLOCK})"
    r"(?: ?\(\d+\))?(?: - (?P<file>[^/]+/?)|/|(?P<suffix>\.zip))"
)
# How each month starts in English, French, German, Dutch, Spanish and Portuguese.
_MONTHS = (
    "jan|jän|ene", "feb|f[eé]v", "mar|mär|mrz|maa|mrt", "apr|avr|abr", "may|mai|mei", "jun|juin",
    "jul|juil", "aug|ao[uû]|ago", "sep|set", "oct|okt|out", "nov", "d[eé]c|dez|dic",
)  # fmt: skip


def claimed(directory: Directory) -> list[str]:
    return [entry for entry in directory.entries if _NAME.fullmatch(entry)]


def recognises(directory: Directory) -> bool:
    return bool(claimed(directory))


def read(directory: Directory) -> ClassList:
    by_owner: dict[tuple[str, str], list[re.Match[str]]] = defaultdict(list)
    for match in filter(None, map(_NAME.fullmatch, directory.entries)):
        by_owner[match["user"], match["person"]].append(match)
    students = []
    for (user, person), uploads in by_owner.items():
        if len(numbers := {upload["assignment"] for upload in uploads}) > 1:
            raise LayoutError(Message("downloads.several_assignments", names=sorted(numbers)))
        days = {upload["day"] for upload in uploads}
        attempts: dict[str, dict[str, str]] = defaultdict(dict)
        for upload in sorted(uploads, key=lambda upload: _when(upload, days)):
            name = f"work{upload['suffix']}" if upload["suffix"] else upload["file"] or ""
            files = directory.files(upload[0], name)
            if files.keys() & attempts[upload["time"]].keys():
                raise LayoutError(Message("downloads.order_unknown", name=upload[0]))
            attempts[upload["time"]] |= files
        student = Student(person, {}, Layout.BRIGHTSPACE, person, user)
        own = [Attempt(time, files) for time, files in attempts.items()]
        students.append(with_attempts(student, own, directory))
    return ClassList(Layout.BRIGHTSPACE, tuple(students))


def _when(upload: re.Match[str], days: Collection[str]) -> tuple[int, ...]:
    """Sort key. The date is read only if the student's attempts are on several `days`."""
    hour = int(upload["hour"])
    if upload["half"]:
        hour = hour % 12 + 12 * (upload["half"] in "Pp")
    date = _date(upload["day"]) if len(days) > 1 else ()
    if date is None:
        raise LayoutError(Message("downloads.order_unknown", name=upload[0]))
    return (*date, hour, int(upload["minute"]))


def _date(text: str) -> tuple[int, ...] | None:
    """The year, month and day. None for 03-04-2026, which is read in two ways."""
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    if len(numbers) == 3 and numbers[0] > 31:
        return tuple(numbers)
    months = [n for n, start in enumerate(_MONTHS, 1) if re.search(rf"(?i)\b(?:{start})", text)]
    if len(numbers) == 2 and len(months) == 1:
        return max(numbers), months[0], min(numbers)
    return None
