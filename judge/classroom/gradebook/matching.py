"""Finds the gradebook rows of each submission. In doubt it finds none, and says why."""

import html
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from judge.classroom.gradebook.formats import Gradebook, Person, folded
from judge.classroom.students import Layout, Student
from judge.core.messages import NO_MESSAGE, Message
from judge.files.headings import heading

_NOT_IN_FILE_NAMES = re.compile(r"""[&<>"`|':\\/*?]""")


@dataclass(frozen=True)
class Match:
    people: Sequence[Person] = ()
    """Who gets the grade: one person, a group's members, or nobody."""
    remark: Message = NO_MESSAGE


def match_students(
    book: Gradebook, students: Collection[Student]
) -> tuple[dict[str, list[Person]], list[Message]]:
    """Who gets each submission's grade, by the submission's name; and what staff should know."""
    finder = _Finder(book, students)
    matches = {student.name: finder.find(student) for student in students}
    claims = Counter(person.row.number for match in matches.values() for person in match.people)
    matched: dict[str, list[Person]] = {}
    remarks = []
    for name, match in matches.items():
        if match.remark:
            remarks.append(match.remark)
        for person in match.people:
            if claims[person.row.number] > 1:
                remarks.append(Message("gradebook.row_fits_two", name=name, row=person.row.number))
            else:
                matched.setdefault(name, []).append(person)
    return matched, remarks


class _Finder:
    def __init__(self, book: Gradebook, students: Collection[Student]) -> None:
        people = book.people
        self._by_id = _index(people, lambda person: [person.system_id])
        self._by_name = _index(people, lambda person: map(folded, person.names))
        self._by_words = _index(people, lambda person: map(_words, person.names))
        self._by_login = _index(people, lambda person: map(_login, person.logins))
        from_moodle = [student for student in students if student.layout is Layout.MOODLE]
        named = sum(self._has_name_of_row(student) for student in from_moodle)
        self._group_column = _group_column(book, from_moodle, named)
        self._by_group = _index(people, lambda p: map(str.casefold, _folder_names(self._group(p))))
        # Without a Group column, only the names show that the numbers are participants' ids.
        self._ids_are_people = self._group_column is None and 2 * named >= len(from_moodle)

    def find(self, student: Student) -> Match:
        if student.layout is Layout.CANVAS:
            return self._canvas(student)
        if student.layout is Layout.MOODLE:
            return self._moodle(student)
        if student.layout is Layout.BLACKBOARD:
            return _one(student, self._by_login[_login(student.id)])
        if student.layout is Layout.BRIGHTSPACE:
            # The number in a folder's name is in none of Brightspace's exports.
            return _one(student, self._by_words[_words(student.person)])
        if student.layout is Layout.GRADESCOPE:
            return self._gradescope(student)
        name = folded(student.person)
        found = self._by_name[name] + self._by_id[name] + self._by_login[_login(name)]
        return _one(student, found) if found else self._members(student) or _one(student, [])

    def _canvas(self, student: Student) -> Match:
        """A group's files carry the group's name and one member's id."""
        match = _one(student, self._by_id[student.id])
        if not match.people or not student.person or _has_name(match.people[0], student.person):
            return match
        # In team_1_101_5001_solver.py, the 1 may end the name or be the id.
        later = re.compile(rf"_{re.escape(student.id)}_(?:LATE_)?(\d+)_\d+_")
        ids = {found[1] for path in student.files.values() if (found := later.search(path))}
        rivals = [person for id in sorted(ids) for person in self._by_id[id]]
        name, _, number = student.person.rpartition("_")
        rivals += [person for person in self._by_id[number] if name and _has_name(person, name)]
        if rivals:
            return _one(student, [*match.people, *rivals])
        person = match.people[0]
        remark = Message(
            "gradebook.canvas_group", name=student.name, row=person.row.number, person=person.label
        )
        return Match(match.people, remark)

    def _moodle(self, student: Student) -> Match:
        """A group's folder carries the group's id, which may equal some participant's."""
        if members := self._members(student):
            return members
        match = _one(student, self._by_id[student.id])
        if not match.people or self._has_name_of_row(student):
            return match
        person = match.people[0]
        # Before Moodle 4.1 each member has a copy, named "Group-Full name" with their own id.
        folder = _file_name(student.person)
        for group in _folder_names(self._group(person)):
            member = folder.removeprefix(f"{group}-")
            if member != folder and _has_name(person, member, student.id):
                return match
        name, row = student.name, person.row.number
        if self._ids_are_people:
            remark = Message("gradebook.by_id_only", name=name, row=row, person=person.label)
            return Match(match.people, remark)
        if self._group_column is None:
            return Match((), Message("gradebook.other_name", name=name, row=row))
        return Match((), Message("gradebook.no_such_group", name=name))

    def _gradescope(self, student: Student) -> Match:
        logins = [_login(login) for login in (student.id, student.email) if login]
        found = [person for login in logins for person in self._by_login[login]]
        # A row with another number or address is a namesake's.
        namesakes = self._by_words[_words(student.person)]
        return _one(student, found or [each for each in namesakes if not (logins and each.logins)])

    def _members(self, student: Student) -> Match | None:
        """Everyone in the group that the submission is named after, if there is such a group."""
        folder = _file_name(student.person)
        members = self._by_group[folder.casefold()]
        members = [p for p in members if folder in _folder_names(self._group(p))] or members
        groups = sorted({self._group(person) for person in members})
        if len(groups) > 1:
            return Match((), Message("gradebook.several_groups", name=student.name, groups=groups))
        return Match(members) if members else None

    def _group(self, person: Person) -> str:
        return "" if self._group_column is None else person.row[self._group_column]

    def _has_name_of_row(self, student: Student) -> bool:
        return any(_has_name(each, student.person, student.id) for each in self._by_id[student.id])


def _group_column(book: Gradebook, students: Collection[Student], named: int) -> int | None:
    """The column whose cells name more of the folders than the participants' own names do."""
    folders = [_file_name(student.person).casefold() for student in students]
    best, found = named, None
    for index in book.group_columns:
        if book.has_group_heading:
            return index
        cells = {person.row[index] for person in book.people}
        groups = {name.casefold() for cell in cells for name in _folder_names(cell)}
        count = sum(_names_a_group(folder, groups) for folder in folders)
        if count > best:
            best, found = count, index
    return found


def _names_a_group(folder: str, groups: Collection[str]) -> bool:
    """As "Group", or as "Group-Full name"."""
    return any(folder[: end.start()] in groups for end in re.finditer("-|$", folder))


def _one(student: Student, people: Iterable[Person]) -> Match:
    by_row = {person.row.number: person for person in people}
    if not by_row:
        return Match((), Message("gradebook.no_row", name=student.name))
    if len(by_row) > 1:
        return Match((), Message("gradebook.several_rows", name=student.name, rows=sorted(by_row)))
    return Match(list(by_row.values()))


def _index(
    people: Iterable[Person], keys: Callable[[Person], Iterable[str]]
) -> dict[str, list[Person]]:
    index: dict[str, list[Person]] = defaultdict(list)
    for person in people:
        for key in set(keys(person)) - {""}:
            index[key].append(person)
    return index


def _has_name(person: Person, name: str, id: str = "") -> bool:
    """With the letters in any order, since a file name may join the family name to the front.

    In anonymous marking, the name is "Participant" and the row has that word and the id.
    """
    written = (sorted(heading(name)), sorted(heading(name) + id))
    return any(sorted(heading(own)) in written for own in person.names)


def _words(name: str) -> str:
    return " ".join(sorted(folded(name).replace(",", " ").split()))


def _login(text: str) -> str:
    """A spreadsheet drops the zeros that a number starts with, and may add .0 to it."""
    return re.sub(r"^0*(\d+)([.,]0+)?$", r"\1", folded(text))


def _folder_names(group: str) -> set[str]:
    """What Moodle may call a group's folder: it escapes the name for HTML, so R&D is Ramp;D."""
    return {_file_name(group), _file_name(html.escape(group, quote=False))} - {""}


def _file_name(name: str) -> str:
    name = unicodedata.normalize("NFKC", name).replace("_", " ")
    return " ".join(_NOT_IN_FILE_NAMES.sub("", name).split())
