"""From the paths in a download to its students."""

import io
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from judge.classroom.students import blackboard, brightspace, canvas, gradescope, moodle, plain
from judge.classroom.students.directory import Directory, is_archive, is_program
from judge.classroom.students.model import ClassList, Layout, LayoutError, Student
from judge.classroom.students.sections import Folders, is_named_like_a_section
from judge.core.messages import Message

_MAX_DEPTH = 5
# With this many students around it, a folder of two programs is likelier a student than a section.
_ENOUGH_CLASSMATES = 3


class _CourseSystem(Protocol):
    def claimed(self, directory: Directory) -> list[str]:
        """The entries that are named in this system's way."""

    def recognises(self, directory: Directory) -> bool:
        """Whether the directory as a whole is this system's download."""

    def read(self, directory: Directory) -> ClassList:
        """The students of the claimed entries."""


# Canvas comes last, since other names can fit its pattern.
_SYSTEMS: Mapping[Layout, _CourseSystem] = {
    Layout.GRADESCOPE: gradescope,
    Layout.MOODLE: moodle,
    Layout.BRIGHTSPACE: brightspace,
    Layout.BLACKBOARD: blackboard,
    Layout.CANVAS: canvas,
}


def find_students(
    paths: Iterable[str],
    layout: Layout | None = None,
    *,
    read: Callable[[str], bytes] = lambda _path: b"",
    functions: Collection[str] = (),
    name: str = "",
    zipped: bool = False,
) -> ClassList:
    """Raises `LayoutError` where it is not clear whose the files are.

    `read` gives a path's bytes, `functions` are those that the problem's tasks call, and `name` is
    that of the download's folder or zip.
    """
    top = _without_wrappers(Directory(tuple(paths), read), name, zipped, layout)
    found = _Finder(layout, functions).students(top, 0)
    if layout and layout in _SYSTEMS and found.layout is not layout:
        raise LayoutError(Message("downloads.not_this_layout", layout=layout.title()))
    students = sorted(_named_uniquely(found.students), key=lambda s: (s.name.casefold(), s.name))
    return replace(found, students=_with_teams(students))


def _recognise(directory: Directory) -> Layout:
    found = (layout for layout, system in _SYSTEMS.items() if system.recognises(directory))
    return next(found, Layout.PLAIN)


def _without_wrappers(
    directory: Directory, name: str, zipped: bool, layout: Layout | None
) -> Directory:
    """Without the folders that zipping or unpacking put around the class.

    A lone folder may also be the only student, so it goes only on some sign that it is a wrapper.
    """
    folder = next(iter(directory.entries), "")
    if len(directory.entries) != 1 or not folder.endswith("/"):
        return directory
    if _recognise(directory) is not Layout.PLAIN:
        return directory
    inside = directory.inside(folder)
    holds_class = _recognise(inside) is not Layout.PLAIN or (zipped and len(inside.entries) > 1)
    if layout is Layout.SECTIONS:
        holds_class = all(e.endswith("/") for e in inside.entries if is_program(e))
        holds_class = holds_class and not is_named_like_a_section(folder)
    if holds_class or folder == f"{name}/":
        return _without_wrappers(inside, name, False, layout)
    if directory.prefix.count("/") >= _MAX_DEPTH:
        return directory
    deeper = _without_wrappers(inside, name, zipped, layout)
    return directory if deeper is inside else deeper


@dataclass(frozen=True)
class _Finder:
    asked: Layout | None
    functions: Collection[str]

    def students(self, directory: Directory, depth: int) -> ClassList:
        layout = self.asked if self.asked not in (None, Layout.SECTIONS) else _recognise(directory)
        system = _SYSTEMS.get(layout or Layout.PLAIN)
        claimed = set(system.claimed(directory) if system else ())
        parts = [system.read(directory)] if system and claimed else []
        rest = [entry for entry in directory.entries if entry not in claimed]
        doubts: Mapping[str, Message] = {}
        if self.asked is not Layout.PLAIN and depth < _MAX_DEPTH:
            sections, doubts = self._sections(directory, rest, depth)
            rest = [entry for entry in rest if entry not in sections]
            for folder in sections:
                parts.append(
                    _in_section(self.students(directory.inside(folder), depth + 1), folder)
                )
            _check_no_download_among(directory, rest)
            plain.check(directory, rest)
        others = plain.read(directory, rest, programs_only=bool(parts))
        students = (
            replace(student, doubts=(doubts[f"{student.person}/"],))
            if f"{student.person}/" in doubts
            else student
            for student in others.students
        )
        return _joined([*parts, replace(others, students=tuple(students))])

    def _sections(
        self, directory: Directory, entries: Sequence[str], depth: int
    ) -> tuple[list[str], dict[str, Message]]:
        """The folders that hold several students, and a doubt about any that only might."""
        names = [entry for entry in entries if entry.endswith("/")]
        if self.asked is Layout.SECTIONS and depth == 0:
            return names, {}
        folders = Folders(directory, self.functions)
        sections = [name for name in names if self._is_section(folders, name, depth)]
        classmates = sum(map(is_program, directory.entries)) - len(sections)
        unclear = {}
        for name in (name for name in names if name not in sections):
            programs = folders.separate_programs(name)
            if programs or is_named_like_a_section(name):
                unclear[name] = programs or list(directory.inside(name).entries)
            elif sections and folders.people(name):
                unclear[name] = folders.people(name)
        if self.asked is Layout.SECTIONS:
            return sections, {}
        is_exception = not sections and classmates >= (_ENOUGH_CLASSMATES + 1) * len(unclear)
        for name, inside in unclear.items():
            if len(inside) > 2 or is_named_like_a_section(name) or not is_exception:
                folder = directory.prefix + name
                raise LayoutError(
                    Message("downloads.section_or_student", name=folder, names=inside)
                )
        return sections, {
            name: Message("downloads.two_programs", names=inside)
            for name, inside in unclear.items()
        }

    def _is_section(self, folders: Folders, name: str, depth: int) -> bool:
        inside = folders.directory.inside(name)
        is_named = is_named_like_a_section(name)
        if is_named and (folders.people(name) or not any(map(is_program, inside.entries))):
            return True
        if _holds_a_download(inside, 1 if is_named else 2):
            return True
        # A folder of sections. A student's own `section-1/` holds no people, so it does not count.
        within = Folders(inside, self.functions)
        return depth < _MAX_DEPTH and any(
            len(within.people(entry)) > 1
            if is_named_like_a_section(entry)
            else _holds_a_download(inside.inside(entry), 2)
            for entry in inside.entries
            if entry.endswith("/")
        )


def _holds_a_download(directory: Directory, least_students: int) -> bool:
    layout = _recognise(directory)
    if layout is Layout.PLAIN:
        return False
    system = _SYSTEMS[layout]
    if layout is Layout.CANVAS:
        # A student's `board_4_1_a.txt` or `test_1_2_a.py` fits too, but lies beside other code.
        programs = set(filter(is_program, directory.entries))
        claimed = programs.intersection(system.claimed(directory))
        if not claimed or (least_students > 1 and len(claimed) < 4 * len(programs - claimed)):
            return False
    try:
        return len(system.read(directory).students) >= least_students
    except LayoutError:
        # It is a download with a fault, which is reported when it is read as one.
        return layout is not Layout.GRADESCOPE or len(system.claimed(directory)) > 1


def _check_no_download_among(directory: Directory, entries: Sequence[str]) -> None:
    """Raises `LayoutError` if what is left for plain students includes a course system's work."""
    rest = Directory(tuple(entries), directory.read, directory.prefix)
    for layout in (Layout.MOODLE, Layout.BRIGHTSPACE, Layout.BLACKBOARD):
        if names := _SYSTEMS[layout].claimed(rest):
            raise LayoutError(Message("downloads.mixed", name=names[0], layout=layout.title()))
    for entry in filter(is_archive, entries):
        inside = _without_wrappers(_zip_listing(directory, entry), "", False, None)
        if is_named_like_a_section(entry) or _holds_a_download(inside, 2):
            raise LayoutError(Message("downloads.packed_section", name=directory.prefix + entry))


def _zip_listing(directory: Directory, entry: str) -> Directory:
    try:
        with zipfile.ZipFile(io.BytesIO(directory.read(directory.prefix + entry))) as archive:
            paths = tuple(archive.namelist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        paths = ()  # The intake says what is wrong with it.
    return Directory(paths, lambda _path: b"")


def _in_section(found: ClassList, folder: str) -> ClassList:
    students = (replace(s, section=f"{folder}{s.section}".rstrip("/")) for s in found.students)
    skipped = (folder + name for name in found.skipped)
    return replace(found, students=tuple(students), skipped=tuple(skipped))


def _joined(parts: Sequence[ClassList]) -> ClassList:
    layouts = sorted({part.layout for part in parts} - {Layout.PLAIN})
    if len(layouts) > 1:
        raise LayoutError(Message("downloads.two_systems", names=[e.title() for e in layouts]))
    return ClassList(
        layouts[0] if layouts else Layout.PLAIN,
        tuple(student for part in parts for student in part.students),
        tuple(name for part in parts for name in part.skipped),
        tuple(note for part in parts for note in part.notes),
    )


def _named_uniquely(students: Sequence[Student]) -> list[Student]:
    """Two students with one name are told apart by whatever else is known of them."""

    def with_id(student: Student) -> str:
        if student.layout is Layout.PLAIN:
            # Added to a download by hand, under a name that the download has already.
            own = next(iter(student.files.values()), "")
            return own if own and "/" not in own else student.name
        id = student.id or student.email
        return student.name if student.name.endswith(id) else f"{student.name}_{id}"

    def with_section(student: Student) -> str:
        return f"{student.name} ({student.section})" if student.section else student.name

    for longer_name in (with_id, with_section):
        uses = Counter(student.name for student in students)
        students = [replace(s, name=longer_name(s)) if uses[s.name] > 1 else s for s in students]
    taken: set[str] = set()
    unique = []
    for student in students:
        name, number = student.name, 1
        while name in taken:
            number += 1
            name = f"{student.name} ({number})"
        taken.add(name)
        unique.append(replace(student, name=name))
    return unique


def _with_teams(students: Iterable[Student]) -> tuple[Student, ...]:
    """Students who have the very same files are a group, whose work is graded once."""
    first: dict[frozenset[str], str] = {}
    found = []
    for student in students:
        name = first.setdefault(frozenset(student.files.values()), student.name)
        is_teammate = student.files and name != student.name
        found.append(replace(student, graded_as=name) if is_teammate else student)
    return tuple(found)
