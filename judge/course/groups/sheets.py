"""Groups from a spreadsheet, with a row for each student. It is read as a roster is."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

from judge.core.errors import Flaw, ProblemError
from judge.core.messages import Message
from judge.core.text import shorten, visible
from judge.course.groups.regrouping import Lineup
from judge.course.models import Assignment, Course, Member, User
from judge.course.people.rosters import MAX_ROWS
from judge.files.headings import GROUP_HEADINGS, PERSON_COLUMNS
from judge.files.sheets import Row, read_sheet

_COLUMNS = {
    **{key: PERSON_COLUMNS[key] for key in ("username", "email", "student id")},
    "group": [*GROUP_HEADINGS, "group name", "team", "team name", "组名", "组号"],
}
_LONGEST_NAME = 150


class Directory:
    """The students of a course, by username and by student id."""

    def __init__(self, course: Course) -> None:
        students = list(course.students().select_related("user"))
        self.by_username = {each.user.username: each for each in students}
        holders = defaultdict(list)
        for each in students:
            holders[_key(each.student_id)].append(each)
        self.by_id = {key: found[0] for key, found in holders.items() if key and len(found) == 1}

    def find(self, text: str) -> Member | None:
        return self.by_username.get(_key(text)) or self.by_id.get(_key(text))

    def of_row(self, row: Row) -> Member | None:
        return (
            self.by_username.get(_key(row["username"]))
            or self.by_id.get(_key(row["student id"]))
            or self.by_username.get(_key(row["email"]))
            # A roster with only ids makes them the usernames.
            or self.by_username.get(_key(row["student id"]))
        )


def _key(text: str) -> str:
    # Brightspace puts # before a username and an id.
    return User.normalize_username(text).removeprefix("#")


def read(course: Course, data: bytes, file: str, encoding: str | None = None) -> list[Lineup]:
    """A student whose group is empty is to work alone."""
    sheet = read_sheet(data, file, _COLUMNS, required=["group"], encoding=encoding)
    if len(sheet.columns) == 1:
        raise ProblemError([sheet.flaw(sheet.header, Message("roster.no_username_column"))])
    rows = [row for row in sheet.rows if any(row[column] for column in _COLUMNS)]
    if not 0 < len(rows) <= MAX_ROWS:
        message = Message("roster.wrong_size", students=len(rows), most=MAX_ROWS)
        raise ProblemError([Flaw(file, None, message)])
    directory, flaws, seen = Directory(course), [], dict[Member, int]()
    named: dict[str, list[Member]] = defaultdict(list)
    for row in rows:
        student = directory.of_row(row)
        who = shorten(visible(row["username"] or row["student id"] or row["email"]), 50)
        name = visible(" ".join(unicodedata.normalize("NFKC", row["group"]).split()))
        if not who:
            flaws.append(sheet.flaw(row, Message("groups.row_names_nobody")))
        elif student is None:
            flaws.append(sheet.flaw(row, Message("groups.no_such_student", name=who)))
        elif (first := seen.setdefault(student, row.number)) != row.number:
            flaws.append(sheet.flaw(row, Message("groups.student_twice", name=who, row=first)))
        elif len(name) > _LONGEST_NAME:
            too_long = Message("roster.too_long", column="group", most=_LONGEST_NAME)
            flaws.append(sheet.flaw(row, too_long))
        else:
            named[name].append(student)
    if flaws:
        raise ProblemError(flaws)
    alone = [Lineup([each]) for each in named.pop("", [])]
    return [*(Lineup(students, name) for name, students in named.items()), *alone]


def table(assignment: Assignment) -> Iterator[Iterable[str]]:
    """What `read` takes back."""
    places = list(assignment.group_members.select_related("group", "student__user").order_by("id"))
    labels = dict[int, str]()
    for place in places:
        labels.setdefault(place.group_id, place.group.name or place.student.user.username)
    taken = defaultdict[str, list[int]](list)
    for key, label in labels.items():
        taken[label].append(key)
    # Two groups may have one name, and must not come back as one group.
    for label, keys in taken.items():
        labels |= {key: f"{label} ({number})" for number, key in enumerate(keys[1:], 2)}
    group_of = {place.student_id: labels[place.group_id] for place in places}
    yield "username", "name", "student id", "section", "group"
    for each in assignment.course.students().select_related("user"):
        yield (
            each.user.username,
            each.name,
            each.student_id,
            each.section,
            group_of.get(each.pk, ""),
        )
