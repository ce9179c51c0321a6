"""A folder with one file, folder or archive for each student."""

import re
import sys
from collections import defaultdict
from collections.abc import Collection

from judge.classroom.students.directory import (
    Directory,
    imported_names,
    is_program,
    is_source,
    stem,
)
from judge.classroom.students.model import ClassList, Layout, LayoutError, Student
from judge.core.messages import Message

_ABOUT_THE_CLASS = re.compile(
    r"judge_trace\.\w+|.*\.(csv|tsv|xlsx?|ods|ya?ml|json|xml|log|ini|toml)"
    r"|(read_?me|index|manifest|(.*[ _-])?metadata|grades?|gradebook|roster|requirements|rubric"
    r"|instructions|statement|(download_)?errors?)(\.(md|txt|html?|pdf|docx?))?",
    re.IGNORECASE,
)
_REPORT = re.compile(
    r"[ _.-]*((lab[ _-]?)?report|write-?up|notes|readme|(实验)?报告)$", re.IGNORECASE
)
_TIME = re.compile(r"20\d\d([-_.]?)[01]\d\1[0-3]\d(?:[-_ T.]\d\d(?:[-_.:]?\d\d){1,2})?")


def read(directory: Directory, entries: Collection[str], *, programs_only: bool) -> ClassList:
    """`programs_only` suits what was added to a course system's download."""
    by_stem: dict[str, list[str]] = defaultdict(list)
    with_program = {stem(entry) for entry in entries if is_program(entry)}
    for entry in entries:
        author = _REPORT.sub("", stem(entry))
        is_report = author in with_program and not is_program(entry)
        by_stem[author if is_report else stem(entry)].append(entry)
    students, skipped = [], []
    for name, own in by_stem.items():
        # A lab report beside the code is the same student's; two programs are two students.
        work = [entry for entry in own if not _ABOUT_THE_CLASS.fullmatch(entry)]
        programs = [entry for entry in work if is_program(entry)]
        programs = [entry for entry in programs if not entry.endswith(".ipynb")] or programs
        if not (programs or (work and not programs_only)):
            skipped += own
            continue
        beside = {entry: directory.prefix + entry for entry in own if entry not in programs}
        if not programs:
            students.append(Student(name, beside, person=name))
        notes = (Message("downloads.same_name", name=name),) if len(programs) > 1 else ()
        students += [
            Student(
                entry if notes else name,
                directory.files(entry),
                person=name,
                notes=notes,
                other_files={f"beside/{file}": path for file, path in beside.items()},
            )
            for entry in programs
        ]
    return ClassList(Layout.PLAIN, tuple(students), tuple(skipped))


def check(directory: Directory, entries: Collection[str]) -> None:
    """Raises `LayoutError` on a sign that one student has several entries."""
    programs = [e for e in entries if is_program(e) and not _ABOUT_THE_CLASS.fullmatch(e)]
    undated: dict[str, str] = {}
    for entry in programs:
        # Digits alone may be a student number that starts with a year.
        if (time := _TIME.search(entry)) and not time[0].isdigit():
            other = undated.setdefault(entry.replace(time[0], ""), entry)
            if other != entry:
                raise LayoutError(Message("downloads.dated_twice", first=other, second=entry))
    sources = {stem(entry): entry for entry in programs if is_source(entry)}
    for name, entry in sources.items():
        modules = imported_names(directory.text(directory.prefix + entry))
        cuts = [match.span() for match in re.finditer(r"[\W_]+", name)]
        # The student's name may stand before the file's own name, or after it.
        for module in sorted(modules - sys.stdlib_module_names):
            spellings = [name[:end] + module for _, end in cuts]
            spellings += [module + name[start:] for start, _ in cuts]
            for helper in (module, *spellings):
                if helper != name and helper in sources:
                    names = {"first": entry, "second": sources[helper]}
                    raise LayoutError(Message("downloads.imports_neighbour", **names))
