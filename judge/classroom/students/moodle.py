"""Moodle's Download all submissions: `Name_id_assignsubmission_file`, a folder or a prefix.

For group work the name and the id are the group's, and the default group has no id.
"""

import re
from collections import defaultdict

from judge.classroom.students.directory import Directory
from judge.classroom.students.model import ClassList, Layout, Student

_NAME = re.compile(r"(?P<person>.*?)(?:_(?P<id>[0-9]+))?_assignsubmission_[a-z]+_?(?P<file>.*)")


def claimed(directory: Directory) -> list[str]:
    return [entry for entry in directory.entries if _NAME.fullmatch(entry)]


def recognises(directory: Directory) -> bool:
    return bool(claimed(directory))


def read(directory: Directory) -> ClassList:
    # A group and a participant may have the same number, so the name counts too.
    by_owner: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for match in filter(None, map(_NAME.fullmatch, directory.entries)):
        files = by_owner[match["person"], match["id"] or ""]
        for name, path in directory.files(match[0], match["file"]).items():
            # Two kinds of submission, such as files and online text, may use one name.
            files[path if name in files else name] = path
    students = (
        Student("_".join(filter(None, (person, id))), files, Layout.MOODLE, person, id)
        for (person, id), files in by_owner.items()
    )
    return ClassList(Layout.MOODLE, tuple(students))
