"""Importing a roster: read all of it, show what would change, then change all of it or nothing."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction

from judge.core.errors import Flaw, ProblemError
from judge.course.courses import log
from judge.course.models import Course, Member, Role, User
from judge.files.sheets import Row, Sheet, read_sheet

MAX_ROWS = 5000
USERNAME = re.compile(r"(?=.*[^\W_])[\w.@+'-]{1,150}")
USERNAME_RULE = "A username has letters, digits and . @ + ' - _ only, and no spaces."

_COLUMNS = {
    "username": ["user", "login", "login id", "sis login id", "netid", "用户名", "账号"],
    "email": ["mail", "email address", "邮箱", "电子邮件", "电子邮件地址"],
    "student id": ["sis user id", "id number", "student number", "sid", "学号"],
    "id": [],
    "name": ["student", "full name", "student name", "姓名"],
    "first name": ["given name", "名"],
    "last name": ["surname", "family name", "姓"],
    "section": ["sections", "group", "groups", "class", "班级"],
}
_LOGINS = ("username", "email", "student id", "id")
_AS_NUMBER = re.compile(r"\d([.,]\d+)?e\+\d+|\d+[.,]00?", re.IGNORECASE)
_CANVAS_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")
_CHINESE = re.compile(r"[\u3400-\u9fff]+")


@dataclass(frozen=True)
class Entry:
    """None stands for a column that the file lacks, which leaves the course's value as it is."""

    row: int
    username: str
    name: str | None
    student_id: str | None
    section: str | None


@dataclass(frozen=True)
class Step:
    action: str
    """`add`, `update`, `keep`, `staff` (left alone) or `remove`."""
    username: str
    member: Member
    """As it will be."""
    has_account: bool = True


def read(data: bytes, file: str) -> list[Entry]:
    sheet = read_sheet(data, file, _COLUMNS)
    rows = [row for row in sheet.rows if _is_student(row)]
    if not 0 < len(rows) <= MAX_ROWS:
        message = f"It lists {len(rows)} students, but a roster takes from 1 to {MAX_ROWS}."
        raise ProblemError([Flaw(file, None, message)])
    # One column for all rows: a student must not change accounts because a cell was filled in.
    login = next((column for column in _LOGINS if any(row[column] for row in rows)), None)
    if login is None:
        remedy = "Add a column headed username, email or student id."
        raise ProblemError([sheet.flaw(sheet.header, "No column gives a username.", remedy)])
    entries = [_entry(sheet, row, login) for row in rows]
    flaws, seen = [], dict[tuple[str, str], int]()
    for entry in entries:
        messages = _faults(entry, login)
        for label, value in {login: entry.username, "student id": entry.student_id}.items():
            if value and (first := seen.setdefault((label, value), entry.row)) != entry.row:
                messages.append(f"Row {first} has the same {label}, {value}.")
        flaws += [Flaw(file, entry.row, message) for message in messages]
    if flaws:
        raise ProblemError(flaws)
    return entries


def _is_student(row: Row) -> bool:
    """Canvas adds a row of maximum scores, and the made-up student of its Student View."""
    made_up = row["name"] in ("Student, Test", "Test Student")
    if made_up and _CANVAS_TEST_LOGIN.fullmatch(row["username"]):
        return False
    return any(row[column] for column in _COLUMNS) and row["name"] != "Points Possible"


def _entry(sheet: Sheet, row: Row, login: str) -> Entry:
    def cell(*columns: str) -> str | None:
        given = [column for column in columns if column in sheet.columns]
        return " ".join(row[given[0]].split()) if given else None

    first, last = row["first name"], row["last name"]
    parts = last + first if _CHINESE.fullmatch(last + first) else f"{first} {last}"
    # Beside a column of last names, "Name" heads the first names.
    if last and not first and not set(last.split()) <= set(row["name"].replace(",", " ").split()):
        parts = f"{row['name']} {last}"
    elif row["name"]:
        parts = row["name"]
    username = User.normalize_username(row[login])
    name = " ".join(parts.split()) or None
    if student_id := cell("student id", "id"):
        student_id = unicodedata.normalize("NFKC", student_id)
    return Entry(row.number, username, name, student_id, cell("section"))


def _faults(entry: Entry, login: str) -> list[str]:
    faults = []
    if any(_AS_NUMBER.fullmatch(value or "") for value in (entry.username, entry.student_id)):
        faults.append("A spreadsheet has made a number of this id. Format the column as text.")
    elif not entry.username:
        faults.append(f"The {login} is empty.")
    elif not USERNAME.fullmatch(entry.username):
        faults.append(f"The {login} '{entry.username[:50]}' cannot be a username. {USERNAME_RULE}")
    limits = {"name": (entry.name, 150), "student id": (entry.student_id, 64)}
    for label, (value, most) in (limits | {"section": (entry.section, 150)}).items():
        if len(value or "") > most:
            faults.append(f"The {label} is longer than {most} characters.")
    return faults


def plan(course: Course, entries: Sequence[Entry], file: str, *, remove: bool) -> list[Step]:
    members = {each.user.username: each for each in course.members.select_related("user")}
    usernames = {entry.username for entry in entries}
    accounts = set(User.objects.filter(username__in=usernames).values_list("username", flat=True))
    absent = {name: each for name, each in members.items() if name not in usernames and each.active}
    holders = {each.student_id: name for name, each in absent.items() if each.student_id}
    if flaws := [
        Flaw(
            file,
            entry.row,
            f"The student id {entry.student_id} is in the course as {holders[entry.student_id]}.",
            "Use that username, or remove that person first.",
        )
        for entry in entries
        if entry.student_id in holders
    ]:
        raise ProblemError(flaws)

    steps = []
    for entry in entries:
        member = members.get(entry.username) or Member(course=course, name=entry.username)
        if member.is_staff and member.active:
            action = "staff"
        else:
            joins = member.pk is None or not member.active
            before = member.name, member.student_id, member.section
            member.role, member.active = Role.STUDENT, True
            for column in ("name", "student_id", "section"):
                if (value := getattr(entry, column)) is not None:
                    setattr(member, column, value)
            same = before == (member.name, member.student_id, member.section)
            action = "add" if joins else "keep" if same else "update"
        steps.append(Step(action, entry.username, member, entry.username in accounts))
    for username, member in absent.items():
        if remove and not member.is_staff:
            member.active = False
            steps.append(Step("remove", username, member))
    return steps


@transaction.atomic
def apply(actor: Member, entries: Sequence[Entry], file: str, *, remove: bool) -> str:
    """Returns what was done, in words."""
    course = Course.objects.select_for_update(no_key=True).get(pk=actor.course_id)
    steps = plan(course, entries, file, remove=remove)
    new = [step for step in steps if step.member.pk is None]
    changed = [s.member for s in steps if s.member.pk and s.action not in ("keep", "staff")]
    User.objects.bulk_create(
        (User(username=step.username, name=step.member.name) for step in new),
        ignore_conflicts=True,
    )
    users = User.objects.in_bulk([step.username for step in new], field_name="username")
    for step in new:
        step.member.user = users[step.username]
    Member.objects.bulk_create(step.member for step in new)
    Member.objects.bulk_update(
        changed, ["name", "student_id", "section", "role", "active"], batch_size=100
    )
    added, updated, removed = (
        sum(step.action == action for step in steps) for action in ("add", "update", "remove")
    )
    summary = f"Imported {file}: {added} added, {updated} updated, {removed} removed."
    log.people(actor, summary)
    return summary
