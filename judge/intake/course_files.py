"""Fits a submission to an assignment that has its own file names and its own skeleton."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from judge.core.messages import Message
from judge.core.terms import Language
from judge.files.source_text import source_text
from judge.intake.functions import functions
from judge.intake.notebooks import with_whole_notebooks
from judge.intake.sources import SUFFIXES, without_layout
from judge.intake.submission import Submission
from judge.sandbox.protocol import CourseCode

PRACTICE = "practice"
"""The folder of the handout that holds the problem's public part."""

# What a browser or a file manager adds to the name of a second copy.
_COPY_MARK = re.compile(r"(?i)(?:[ _-]*\(\d+\)|[ -]\d+|[ _-]+(?:copy|副本))+$")
_TEST = re.compile(r"(?i)^(?:conf)?tests?[_.]|_tests?\.")


def with_course_code(
    submission: Submission,
    course: CourseCode,
    own_files: Mapping[str, bytes],
    starters: Mapping[str, bytes],
) -> Submission:
    """The submission without its copies of the course's files, and ready to run beside those.

    `own_files` are the problem's files of code, by their paths in it. `starters` are the files
    that students fill in, by name. The values of `course.names` are filled in here.
    """
    if not course:
        return submission
    untouched = {_plain(data) for data in own_files.values()} - {""}
    expected = {name.lower() for name in course.names}

    def is_practice(path: str) -> bool:
        return any(_is_named(path, f"{PRACTICE}/{name}") for name in own_files)

    files, edited = {}, []
    notes = [note for note in submission.notes if not is_practice(str(note.values.get("name")))]
    for path, data in submission.files.items():
        copied = next((name for name in course.support if _is_named(path, name)), None)
        is_expected = PurePosixPath(path).name.lower() in expected
        if is_practice(path) or (_plain(data) in untouched and not is_expected):
            continue
        if copied is None or is_expected:
            files[path] = data
        elif _plain(data) != _plain(course.support[copied]):
            notes.append(Message("adapter.copy_not_used", name=path))
            edited.append(path)
    wanted = [name for name in course.names if _language(name) in (submission.language, None)]
    course_text = "\n".join(map(source_text, own_files.values()))
    whole = with_whole_notebooks(files)
    found, unread = _find(wanted, whole, starters, course_text, submission.language)
    for name in wanted if edited else ():
        if not found[name] or _plain(files[found[name]]) == _plain(starters.get(name, b"")):
            unread.append(Message("adapter.work_in_copy", expected=name, names=edited))
    notes += [
        Message("adapter.taken_as", name=path, expected=name)
        for name, path in found.items()
        if path and PurePosixPath(path).name != PurePosixPath(name).name
    ]
    # The course's code may import a file that the student has not begun.
    for name in (name for name in wanted if not found[name] and name in starters):
        files[name], found[name] = starters[name], name
        notes.append(Message("adapter.starter_used", name=name))
    return replace(
        submission,
        files=files,
        course=replace(course, names=found),
        notes=tuple(notes),
        unread=(*submission.unread, *unread),
    )


def _find(
    wanted: list[str],
    files: Mapping[str, bytes],
    starters: Mapping[str, bytes],
    course_text: str,
    language: Language,
) -> tuple[dict[str, str], list[Message]]:
    """The path of each wanted file, or "". Where some file might be it, a person must look."""
    found = dict.fromkeys(wanted, "")

    def candidates(name: str) -> list[str]:
        return [
            path
            for path in files
            if path not in found.values() and _is_same_type(path, name)
            if PurePosixPath(path).stem not in ("judge_trace", "__init__")
        ]

    def defined(data: bytes) -> set[str]:
        return set(functions(source_text(data), language))

    def has_functions(path: str, name: str) -> bool:
        asked = defined(starters.get(name, b""))
        return 2 * len(asked & defined(files[path])) > len(asked)

    def may_be(path: str, name: str) -> bool:
        """Beside files that were recognised, one with none of its functions is something else."""
        asked = defined(starters.get(name, b""))
        is_alike = not asked or not any(found.values()) or bool(asked & defined(files[path]))
        return is_alike and not _is_test(path, name)

    def is_all_that_is_left(path: str, name: str) -> bool:
        missing = [each for each in wanted if not found[each] and _is_same_type(each, name)]
        return missing == [name] and _language(name) is not None and may_be(path, name)

    def is_called(path: str, name: str) -> bool:
        """It has a function that the course's code takes from that module."""
        module = re.escape(PurePosixPath(name).stem)
        uses = re.findall(rf"\b{module}(?:\.\w+|\s+import\b.*)", course_text)
        return not defined(files[path]).isdisjoint(re.findall(r"\w+", " ".join(uses)))

    for fits in (
        _is_exactly,
        _is_named,
        _holds_name,
        has_functions,
        is_called,
        is_all_that_is_left,
    ):
        for name in wanted:
            paths = [] if found[name] else [path for path in candidates(name) if fits(path, name)]
            if len({files[path] for path in paths}) == 1:
                found[name] = min(paths, key=len)
    return found, [
        Message("adapter.which_file", expected=name, names=paths)
        for name in wanted
        if not found[name] and (paths := [p for p in candidates(name) if may_be(p, name)])
    ]


def _is_exactly(path: str, name: str) -> bool:
    return path == name


def _is_named(path: str, name: str) -> bool:
    """In any folder and letter case, and perhaps as a second copy."""
    file = PurePosixPath(path.lower())
    spellings = (file, file.with_name(_COPY_MARK.sub("", file.stem) + file.suffix or file.name))
    return any(f"/{each}".endswith(f"/{name.lower()}") for each in spellings)


def _holds_name(path: str, name: str) -> bool:
    """As in `studenta_123_csp.py` or `csp_final.py`."""
    wanted, stem = PurePosixPath(name).stem.lower(), PurePosixPath(path).stem.lower()
    word = re.search(rf"(?<![a-z]){re.escape(wanted)}(?![a-z])", stem)
    return bool(word) and not _is_test(path, name)


def _is_test(path: str, name: str) -> bool:
    return bool(_TEST.search(PurePosixPath(path).name)) and not _TEST.search(name)


def _is_same_type(path: str, name: str) -> bool:
    return (_language(path) or _suffix(path)) == (_language(name) or _suffix(name))


def _language(name: str) -> Language | None:
    return Language.PYTHON if _suffix(name) == ".ipynb" else SUFFIXES.get(_suffix(name))


def languages_of(names: Iterable[str]) -> list[Language]:
    return [language for language in Language if language in map(_language, names)]


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _plain(data: bytes) -> str:
    return without_layout(source_text(data))
