"""Tells from the names in a download whose each file is."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import PurePosixPath

from judge.copies.tokens import is_source


class Layout(StrEnum):
    PLAIN = "plain"
    CANVAS = "canvas"
    MOODLE = "moodle"
    BLACKBOARD = "blackboard"
    BRIGHTSPACE = "brightspace"
    GRADESCOPE = "gradescope"


@dataclass(frozen=True)
class Student:
    name: str
    """Unique in the class, and the same in every download."""
    files: Mapping[str, str]
    """Each file's name in the submission, and its path in the download."""
    layout: Layout = Layout.PLAIN
    person: str = ""
    """The name as the course system gives it. For a group's work, it is the group's name.

    Canvas and Moodle name a group's files as they name a person's, so only a gradebook can tell
    which it is. Moodle turns `_` into a space and drops what a file name cannot hold. Before 4.1
    it gives each member a copy, as `Group name-Full name` with that member's participant id.
    """
    id: str = ""
    """Canvas: the user id (of one member, for a group). Moodle: the participant's id, or the
    group's, or none for the default group. Blackboard: the username. Brightspace: the user's or
    group's id. Gradescope: the student id from the roster."""
    late: bool = False
    notes: tuple[str, ...] = ()
    email: str = ""
    """Only Gradescope gives one."""
    section: str = ""
    """The folder that the student was found in, if the class is in folders by section."""


@dataclass(frozen=True)
class Roll:
    layout: Layout
    students: tuple[Student, ...]
    strays: tuple[str, ...]
    """What is in the download and is nobody's submission."""


Entries = Mapping[str, Mapping[str, str]]
"""The top of a download: each file, or folder with a final slash, and its files as a Student's."""

_CANVAS = re.compile(
    r"(?:(?P<person>[^/]*?)_)??(?P<late>(?:LATE|late)_)?(?P<id>[1-9][0-9]*|anon_[A-Za-z0-9]{5})_"
    r"(?:(?P<attachment>[1-9][0-9]*)_(?P<file>[^/]+/?)|(?:text|link)\.html)"
)
_MOODLE = re.compile(r"(?P<person>.*?)(?:_(?P<id>[0-9]+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
_RESUBMITTED = re.compile(r"(?:-[0-9]{1,2})+(?=\.[^.]+$)")
_NOT_HANDED_IN = re.compile(r"(readme(\.(md|txt))?|.*\.(csv|tsv|xlsx?|ods))", re.IGNORECASE)
_RESERVED = re.compile(r"index|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_STEM_BYTES = 150


def call_roll(paths: Iterable[str], layout: Layout | None = None) -> Roll:
    """Group a download's paths by student. An empty folder is a path with a final slash."""
    entries = top_entries(paths)
    layout = layout or recognise(entries)
    pattern = {Layout.CANVAS: _CANVAS, Layout.MOODLE: _MOODLE}.get(layout)
    owned: dict[str, list[re.Match[str]]] = defaultdict(list)
    others = dict(entries)
    for top in entries:
        if pattern and (match := pattern.fullmatch(top)):
            owned[match["id"] or match["person"]].append(match)
            del others[top]
    build = _canvas_student if layout is Layout.CANVAS else _moodle_student
    students = [build(matches, entries) for matches in owned.values()]
    strays = [top for top in others if _NOT_HANDED_IN.fullmatch(top) and "/" not in top]
    plain = {top: files for top, files in others.items() if top not in strays}
    students += _plain_students(plain, taken={student.name for student in students})
    students.sort(key=lambda student: (student.name.casefold(), student.name))
    return Roll(layout, tuple(students), tuple(strays))


def top_entries(paths: Iterable[str]) -> Entries:
    entries: dict[str, dict[str, str]] = defaultdict(dict)
    for path in sorted(paths):
        top, slash, inner = path.partition("/")
        files = entries[top + slash]
        if not path.endswith("/"):
            files[inner or top] = path
    return dict(entries)


def recognise(entries: Entries) -> Layout:
    if any(map(_MOODLE.fullmatch, entries)):
        return Layout.MOODLE
    matches = [match for match in map(_CANVAS.fullmatch, entries) if match]
    owners = {(match["person"], match["id"]) for match in matches}
    ids = {match["id"] for match in matches}
    # Teachers' own schemes, such as name_2026_1_hw.py or lab_3_1001_name.py, fit the pattern too.
    plausible = len(owners) == len(ids) and (len(ids) > 1 or len(matches) <= 2)
    return Layout.CANVAS if plausible and 2 * len(matches) > len(entries) else Layout.PLAIN


def _canvas_student(matches: Sequence[re.Match[str]], entries: Entries) -> Student:
    uploads = sorted(matches, key=lambda match: int(match["attachment"] or 0))
    versions: dict[str, list[re.Match[str]]] = defaultdict(list)
    for match in uploads:
        versions[_RESUBMITTED.sub("", match["file"] or match[0])].append(match)
    files: dict[str, str] = {}
    notes = []
    for original, found in versions.items():
        if original.endswith("/"):
            files |= {original + name: path for name, path in entries[found[-1][0]].items()}
        elif len(found) > 1 and all(match["file"] != original for match in found):
            # task-1.py and task-2.py may well be two files, not two versions of task.py.
            files |= {match["file"]: entries[match[0]][match[0]] for match in found}
        else:
            # Without its added -1, a resubmitted helper module can be imported again.
            files[original] = entries[found[-1][0]][found[-1][0]]
            notes += [f"{old['file']} is replaced by a later upload." for old in found[:-1]]
    last = uploads[-1]
    name = "_".join(filter(None, (last["person"], last["id"])))
    person, late = last["person"] or "", bool(last["late"])
    return Student(name, files, Layout.CANVAS, person, last["id"], late, tuple(notes))


def _moodle_student(matches: Sequence[re.Match[str]], entries: Entries) -> Student:
    files: dict[str, str] = {}
    for match in matches:
        for inner, path in entries[match[0]].items():
            files[(match["file"] + inner * match[0].endswith("/")).lstrip("/") or inner] = path
    person, id = matches[0]["person"], matches[0]["id"] or ""
    return Student("_".join(filter(None, (person, id))), files, Layout.MOODLE, person, id)


def _plain_students(entries: Entries, taken: set[str]) -> list[Student]:
    by_stem: dict[str, list[str]] = defaultdict(list)
    for top in entries:
        by_stem[top[:-1] if top.endswith("/") else PurePosixPath(top).stem].append(top)
    students = []
    for stem, tops in by_stem.items():
        # A lab report beside the code is the same student's; two programs are two students.
        programs = [t for t in tops if t.lower().endswith(("/", ".zip")) or is_source(t)]
        programs = programs or tops[:1]
        if len(programs) == 1 and stem not in taken:
            students.append(Student(stem, entries[programs[0]], person=stem))
            continue
        note = f"Another submission has the name {stem} too."
        students += [Student(top, entries[top], person=stem, notes=(note,)) for top in programs]
    seen: Counter[str] = Counter(taken)
    for index, student in enumerate(students):
        seen[student.name] += 1
        if seen[student.name] > 1:
            students[index] = replace(student, name=f"{student.name} ({seen[student.name]})")
    return students


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """For each name, one for files: safe and distinct on Linux, macOS and Windows."""
    stems, taken = {}, set()
    for name in sorted(names):
        stem = "".join(c if c.isprintable() and c not in '<>:"/\\|?*' else "_" for c in name)
        stem = stem.encode()[:_STEM_BYTES].decode(errors="ignore").strip(". ")
        if not stem or stem != name or _RESERVED.fullmatch(stem) or _folded(stem) in taken:
            mark = hashlib.sha256(ascii(name).encode()).hexdigest()[:8]
            stem = f"{stem.replace('.', '_')}~{mark}"
        while _folded(stem) in taken:
            stem += "~"
        taken.add(_folded(stem))
        stems[name] = stem
    return stems


def _folded(stem: str) -> str:
    return unicodedata.normalize("NFC", stem).casefold()
