"""Gradescope's Export Submissions: `submission_N/`, and a file that says whose each is."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import yaml

from judge.classroom.students.attempts import Attempt, with_attempts
from judge.classroom.students.directory import Directory
from judge.classroom.students.model import ClassList, Layout, LayoutError, Student
from judge.core.messages import Message

_METADATA = ("submission_metadata.yml", "submission_metadata.yaml")
# Every value stays text, so an id keeps its zeros, and Ruby's tags make no objects.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def claimed(directory: Directory) -> list[str]:
    return [entry for entry in directory.entries if _number(entry) or entry in _METADATA]


def recognises(directory: Directory) -> bool:
    return any(name in directory.entries for name in _METADATA)


def read(directory: Directory) -> ClassList:
    submitters = _submitters(directory)
    entries = {key: entry for entry in directory.entries if (key := _number(entry))}
    by_person: dict[tuple[str, str, str], list[Attempt]] = defaultdict(list)
    students = []
    for number, entry in sorted(entries.items()):
        label, files = entry.rstrip("/"), directory.files(entry)
        for person in submitters.get(number, ()):
            by_person[person].append(Attempt(label, files))
        if not submitters.get(number):
            note = Message("downloads.no_submitter")
            students.append(Student(label, files, Layout.GRADESCOPE, notes=(note,)))
    for (name, id, email), attempts in by_person.items():
        student = Student(name or email or id, {}, Layout.GRADESCOPE, name, id)
        students.append(with_attempts(replace(student, email=email), attempts, directory))
    absent = [each[0] for n, people in submitters.items() if n not in entries for each in people]
    notes = (Message("downloads.no_folder", names=absent),) if absent else ()
    return ClassList(Layout.GRADESCOPE, tuple(students), notes=notes)


def _number(entry: str) -> int:
    """0 if the entry is no submission."""
    digits = entry.rstrip("/").removesuffix(".zip").removeprefix("submission_")
    is_submission = entry.startswith("submission_") and digits.isdecimal() and len(digits) < 20
    return int(digits) if is_submission else 0


def _submitters(directory: Directory) -> Mapping[int, list[tuple[str, str, str]]]:
    """The name, id and address of each submission's authors."""
    name = next((name for name in _METADATA if name in directory.entries), _METADATA[0])
    try:
        metadata = yaml.load(directory.text(directory.prefix + name), _LOADER)
        found = {
            _number(key): [
                (_field(person, "name"), _field(person, "sid"), _field(person, "email"))
                for person in record.get(":submitters", record.get("submitters")) or ()
            ]
            for key, record in metadata.items()
        }
    except (yaml.YAMLError, AttributeError, RecursionError):
        found = {}
    if not found or 0 in found:
        raise LayoutError(Message("downloads.bad_metadata", name=name))
    return {number: list(filter(any, people)) for number, people in found.items()}


def _field(person: Mapping[str, str], key: str) -> str:
    value = person.get(f":{key}", person.get(key, "")).strip()
    return "" if value in ("~", "null") else value
