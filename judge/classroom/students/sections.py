"""Tells a folder of several students, such as a section, from one student's folder.

Both may hold a few source files. But a student's files are one program, named for what they do.
A section's are separate programs, each with a name that nobody else uses.
"""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from judge.classroom.students.directory import (
    Directory,
    imported_names,
    is_archive,
    is_program,
    is_source,
    own_files,
    stem,
)

_SECTION_NAME = re.compile(
    r"(?:.*[\W_\d])?(?:section|sektion|secci[oó]n|tutorial|tutorium|recitation|cohort|period)s?"
    r"(?:[\W_\d].*|[a-z])?"
    r"|(?:sect?|tut|rec|class|klasse|classe)[\W_]*(?:\d+[a-z]?|(?<=[\W_])[a-z]\d*)"
    r"|.+班|.*クラス.*|late|late[\W_]submissions|resubmissions|on[\W_]?time",
    re.IGNORECASE,
)
# Words that name a part or a version of the work, and not a person.
_WORK_WORDS = re.compile(
    r"(?:my|n)?(?:solver?|solutions?|main|utils?|helpers?|tests?|src|source|code|lib|queens?|maps?"
    r"|colou?r(?:ing)?|csp|search|backtrack(?:ing)?|heuristics?|mrv|lcv|degree|forward|fc|ac|sudoku"
    r"|starter|template|skeleton|old|new|final|draft|backup|bak|copy|v|version|try|attempt|work"
    r"|part|task|q|question|ex|exercise|problem|hw|homework|assignment|lab|project|submission"
    r"|section|answer|naive|brute|fast|slow|bonus|extra|demo|example|run|app|init|judge|trace)"
    r"|.*(?:作业|实验|代码|皇后|着色|副本|課題).*",
    re.IGNORECASE,
)


def is_named_like_a_section(folder: str) -> bool:
    return bool(_SECTION_NAME.fullmatch(stem(folder)))


@dataclass(frozen=True)
class Folders:
    """The folders of one directory. `functions` are those that the problem's tasks call."""

    directory: Directory
    functions: Collection[str]

    def people(self, folder: str) -> list[str]:
        """The folder's entries that look like one student's work each.

        There are none if the folder looks like one student's work itself.
        """
        inside = self.directory.inside(folder)
        programs = self._programs(inside)
        personal = [entry for entry in programs if self._is_personal(entry)]
        return personal if 2 * len(personal) > len(programs) else []

    def separate_programs(self, folder: str) -> list[str]:
        """Those of `people` that solve the problem by themselves, if there are several."""
        inside, people = self.directory.inside(folder), self.people(folder)
        if len(people) < 2:
            return []
        texts = {entry: _sources(inside, entry) for entry in people}
        imported = {name for text in texts.values() for name in imported_names(text)}
        names = [stem(entry).casefold() for entry in people]
        shortest = re.compile(rf"(?<![^\W_]){re.escape(min(names, key=len))}(?![^\W_])")
        if all(map(shortest.search, names)):
            return []  # Versions of one file, such as `a.py` and `a (1).py`.
        found = [
            entry
            for entry, text in texts.items()
            if stem(entry) not in imported
            # Nothing is unpacked here, so an archive passes for a whole program.
            if self._definition.search(text) or any(map(is_archive, inside.files(entry)))
        ]
        return found if len(found) > 1 else []

    def _is_personal(self, entry: str) -> bool:
        name = stem(entry)
        words = re.findall(r"[A-Z]?[a-z]+|[^\W\d_]+", name)
        # `student-a_solver.py` has a word of each kind.
        has_own_word = any(not _WORK_WORDS.fullmatch(word) for word in words if len(word) > 1)
        has_work_word = any(_WORK_WORDS.fullmatch(word) for word in words)
        has_student_number = bool(re.search(r"\d{5}", name))
        # Two sections may each have a student of one name, but most students do not share theirs.
        is_rare = self._name_counts[name.casefold()] <= 2 or "student" in name.casefold()
        return is_rare and (has_own_word or has_student_number or not has_work_word)

    @staticmethod
    def _programs(inside: Directory) -> list[str]:
        return [entry for entry in inside.entries if is_program(entry)]

    @cached_property
    def _name_counts(self) -> Counter[str]:
        folders = (entry for entry in self.directory.entries if entry.endswith("/"))
        return Counter(
            name
            for folder in folders
            for name in {stem(e).casefold() for e in self._programs(self.directory.inside(folder))}
        )

    @cached_property
    def _definition(self) -> re.Pattern[str]:
        # Other languages may spell `find_all` as `FindAll`.
        names = "|".join("_?".join(map(re.escape, name.split("_"))) for name in self.functions)
        name = names or r"\w+"
        return re.compile(
            rf"\b(?:def|func)\s+(?:{name})\s*\(|[>\w]\s+(?:{name})\s*\([^()]{{0,500}}\)\s*\{{",
            re.IGNORECASE,
        )


def _sources(directory: Directory, entry: str) -> str:
    files = directory.files(entry)
    names = own_files(files)
    return "\n".join(directory.text(files[name]) for name in names if is_source(name))
