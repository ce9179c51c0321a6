"""Reads a problem's adapter, its support files and its `files:`. None of them is run here."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from judge.core.messages import Message
from judge.files.archives import ArchiveError, safe_path
from judge.intake.sources import python_for_sandbox
from judge.problems.model import ADAPTER, SUPPORT
from judge.problems.sections import Sections
from judge.sandbox.protocol import CourseCode


def read_course_code(
    sections: Sections, files: Mapping[str, bytes], names: Sequence[str]
) -> CourseCode:
    support = {
        path.removeprefix(f"{SUPPORT}/"): python_for_sandbox(data) if path.endswith(".py") else data
        for path, data in files.items()
        if path.startswith(f"{SUPPORT}/")
    }
    for index, name in enumerate(names):
        if not _is_file_name(name):
            message = Message("adapter.bad_name", name=repr(name))
            sections.complain(("files", index), message, Message("adapter.bad_name_remedy"))
        elif name.lower() in map(str.lower, support):
            message = Message("adapter.also_support", name=name)
            sections.complain(("files", index), message, Message("adapter.also_support_remedy"))
    adapter = python_for_sandbox(files[ADAPTER]) if ADAPTER in files else None
    return CourseCode(adapter, support, dict.fromkeys(names, ""))


def _is_file_name(name: str) -> bool:
    try:
        return safe_path(name) == name and bool(PurePosixPath(name).suffix)
    except ArchiveError:
        return False
