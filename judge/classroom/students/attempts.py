"""Chooses what to grade where a download holds every attempt of a student."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from judge.classroom.students.directory import (
    Directory,
    imported_names,
    is_program,
    is_source,
    own_files,
    stem,
)
from judge.classroom.students.model import Student
from judge.core.messages import Message


@dataclass(frozen=True)
class Attempt:
    label: str
    """Its time, as the download writes it."""
    files: Mapping[str, str]


def with_attempts(student: Student, attempts: Sequence[Attempt], directory: Directory) -> Student:
    """The student with the files to grade. `attempts` has the earliest first.

    The last attempt counts. People also upload just the one file that they changed or forgot, so
    an earlier file stays unless a later one has its name or is another program.
    """
    files: dict[str, str] = {}
    left_out: set[str] = set()
    for attempt in attempts:
        earlier = {name: path for name, path in files.items() if name not in attempt.files}
        unrelated = _unrelated_programs(earlier, attempt.files, directory)
        files = {name: path for name, path in earlier.items() if name not in unrelated}
        files |= attempt.files
        left_out = (left_out | unrelated) - files.keys()
    graded = set(files.values())
    other_files = {
        f"earlier/{attempt.label}/{name}": path
        for attempt in attempts
        for name, path in attempt.files.items()
        if path not in graded
    }
    notes, doubts = student.notes, student.doubts
    if len(attempts) > 1:
        notes += (Message("downloads.last_attempt", count=len(attempts), time=attempts[-1].label),)
    if left_out:
        doubts += (Message("downloads.earlier_program", names=sorted(left_out)),)
    other_files |= student.other_files
    return replace(student, files=files, other_files=other_files, notes=notes, doubts=doubts)


def _unrelated_programs(
    earlier: Mapping[str, str], later: Mapping[str, str], directory: Directory
) -> set[str]:
    """Those of the earlier files that are not one program with the later ones."""
    old, new = ({name for name in own_files(each) if is_program(name)} for each in (earlier, later))
    if not old or not new:
        return set()
    imports = {
        name: imported_names(directory.text(path)) if is_source(name) else set()
        for name, path in {**earlier, **later}.items()
        if name in old | new
    }
    # An earlier file that imports all of the later ones is the program, and they are its helpers.
    related = new | {name for name in old if {stem(each) for each in new} <= imports[name]}
    while helpers := {
        name for name in old - related if any(stem(name) in imports[each] for each in related)
    }:
        related |= helpers
    return old - related
