"""Importing a roster: read all of it, show what would change, then change all of it or nothing."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction

from judge.core.errors import Flaw, ProblemError
from judge.core.messages import Message
from judge.course.courses import log
from judge.course.models import Course, Member, Role, User
from judge.files.headings import GROUP_HEADINGS, PERSON_COLUMNS
from judge.files.sheets import Row, Sheet, read_sheet

MAX_ROWS = 5000
USERNAME = re.compile(r"(?=.*[^\W_])[\w.@+'-]{1,150}")
USERNAME_RULE = Message("roster.username_rule")

_COLUMNS = {
    **PERSON_COLUMNS,
    "id": ["Identifiant"],
    "section": ["sections", "class", "Klasse", "Classe", "Sección", "班级", *GROUP_HEADINGS],
}
_DETAILS = ("name", "student_id", "section", "email")
_LOGINS = ("username", "email", "student id", "id")
_ID_MADE_A_NUMBER = re.compile(r"\d([.,]\d+)?e\+\d+|\d+[.,]00?", re.IGNORECASE)
_CANVAS_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")
_FAMILY_NAME_FIRST = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]+")


@dataclass(frozen=True)
class Entry:
    """None stands for a column that the file lacks, which leaves the course's value as it is."""

    row: int
    username: str
    name: str | None
    student_id: str | None
    section: str | None
    email: str | None = None


@dataclass(frozen=True)
class Roster:
    entries: list[Entry]
    encoding: str
    """Empty for a workbook."""
    encoding_is_guessed: bool


@dataclass(frozen=True)
class Change:
    action: str
    """`add`, `update`, `keep`, `staff` (left alone) or `remove`."""
    username: str
    member: Member
    """As it will be."""
    has_account: bool = True


def read(data: bytes, file: str, encoding: str | None = None) -> Roster:
    sheet = read_sheet(data, file, _COLUMNS, encoding=encoding)
    rows = [row for row in sheet.rows if _is_student(row)]
    if not 0 < len(rows) <= MAX_ROWS:
        message = Message("roster.wrong_size", students=len(rows), most=MAX_ROWS)
        raise ProblemError([Flaw(file, None, message)])
    # One column for all rows: a student must not change accounts because a cell was filled in.
    login = next((column for column in _LOGINS if any(row[column] for row in rows)), None)
    if login is None:
        raise ProblemError([sheet.flaw(sheet.header, Message("roster.no_username_column"))])
    entries = [_entry(sheet, row, login) for row in rows]
    flaws, seen = [], dict[tuple[str, str], int]()
    for entry in entries:
        messages = _faults(entry, login)
        for label, value in {login: entry.username, "student id": entry.student_id}.items():
            if value and (first := seen.setdefault((label, value), entry.row)) != entry.row:
                messages.append(Message("roster.repeated", row=first, column=label, value=value))
        flaws += [Flaw(file, entry.row, message) for message in messages]
    if flaws:
        raise ProblemError(flaws)
    return Roster(entries, sheet.encoding, sheet.encoding_is_guessed)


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

    # Brightspace puts # before a username and an id.
    username = User.normalize_username(row[login].removeprefix("#"))
    if student_id := cell("student id", "id"):
        student_id = unicodedata.normalize("NFKC", student_id).removeprefix("#")
    name = " ".join(unicodedata.normalize("NFC", _full_name(row)).split()) or None
    email = next(filter(is_address, (row["email"], username)), None)
    return Entry(row.number, username, name, student_id, cell("section"), email)


def is_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return len(text) <= 254


def _full_name(row: Row) -> str:
    name, first, last = row["name"], row["first name"], row["last name"]
    words = set(name.replace(",", " ").split())
    # Beside a column of only first names or only last names, "Name" may head the other part.
    if name and bool(first) != bool(last) and not set((first + last).split()) <= words:
        first, last = first or name, last or name
    elif name:
        return name
    return last + first if _FAMILY_NAME_FIRST.fullmatch(last + first) else f"{first} {last}"


def _faults(entry: Entry, login: str) -> list[Message]:
    faults = []
    if any(
        _ID_MADE_A_NUMBER.fullmatch(value or "") for value in (entry.username, entry.student_id)
    ):
        faults.append(Message("roster.id_made_a_number"))
    elif not entry.username:
        faults.append(Message("roster.empty", column=login))
    elif not USERNAME.fullmatch(entry.username):
        value = entry.username[:50]
        faults.append(Message("roster.bad_username", column=login, value=value, rule=USERNAME_RULE))
    limits = {"name": (entry.name, 150), "student id": (entry.student_id, 64)}
    for label, (text, most) in (limits | {"section": (entry.section, 150)}).items():
        if "\0" in (text or ""):
            faults.append(Message("roster.zero_byte", column=label))
        elif len(text or "") > most:
            faults.append(Message("roster.too_long", column=label, most=most))
    return faults


def plan(course: Course, entries: Sequence[Entry], file: str, *, remove: bool) -> list[Change]:
    members = {each.user.username: each for each in course.members.select_related("user")}
    usernames = {entry.username for entry in entries}
    accounts = set(User.objects.filter(username__in=usernames).values_list("username", flat=True))
    absent = {name: each for name, each in members.items() if name not in usernames and each.active}
    holders = {each.student_id: name for name, each in absent.items() if each.student_id}
    if flaws := [
        Flaw(
            file,
            entry.row,
            Message("roster.id_taken", id=entry.student_id, username=holders[entry.student_id]),
        )
        for entry in entries
        if entry.student_id and entry.student_id in holders
    ]:
        raise ProblemError(flaws)

    changes = []
    for entry in entries:
        member = members.get(entry.username) or Member(course=course, name=entry.username)
        if member.is_staff and member.active:
            action = "staff"
        else:
            joins = member.pk is None or not member.active
            before = attrgetter(*_DETAILS)(member)
            member.role, member.active = Role.STUDENT, True
            for column in _DETAILS:
                if (value := getattr(entry, column)) is not None:
                    setattr(member, column, value)
            same = before == attrgetter(*_DETAILS)(member)
            action = "add" if joins else "keep" if same else "update"
        changes.append(Change(action, entry.username, member, entry.username in accounts))
    for username, member in absent.items():
        if remove and not member.is_staff:
            member.active = False
            changes.append(Change("remove", username, member))
    return changes


@transaction.atomic
def apply(actor: Member, entries: Sequence[Entry], file: str, *, remove: bool) -> Message:
    """Returns what was done, in words."""
    course = Course.objects.select_for_update(no_key=True).get(pk=actor.course_id)
    changes = plan(course, entries, file, remove=remove)
    new = [change for change in changes if change.member.pk is None]
    changed = [s.member for s in changes if s.member.pk and s.action not in ("keep", "staff")]
    User.objects.bulk_create(
        (User(username=change.username, name=change.member.name) for change in new),
        ignore_conflicts=True,
    )
    users = User.objects.in_bulk([change.username for change in new], field_name="username")
    for change in new:
        change.member.user = users[change.username]
    Member.objects.bulk_create(change.member for change in new)
    # As an update, this is many times faster than bulk_update, which builds a CASE for each cell.
    Member.objects.bulk_create(
        changed,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=[*_DETAILS, "role", "active"],
    )
    added, updated, removed = (
        sum(change.action == action for change in changes) for action in ("add", "update", "remove")
    )
    summary = Message("roster.imported", file=file, added=added, updated=updated, removed=removed)
    log.people(actor, summary)
    return summary
