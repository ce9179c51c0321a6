"""Blackboard's Assignment File Download: `Assignment_username_attempt_TIME_file`.

Each attempt also has a receipt, `Assignment_username_attempt_TIME.txt`, which names the student.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile

from judge.classroom.students.attempts import Attempt, with_attempts
from judge.classroom.students.directory import Directory
from judge.classroom.students.model import ClassList, Layout, LayoutError, Student
from judge.core.messages import Message

# Any word is taken for "attempt", so that a site in another language is read too.
_NAME = re.compile(
    r"(?P<owner>[^/]+?_[^/]+?)_[^\W\d_]+(?: [^\W\d_]+)*_(?P<time>\d{4}(?:-\d\d){5})"
    r"(?:\.txt|_(?P<file>[^/]+/?))"
)
_RECEIPT_NAME = re.compile(
    r"[^:：\n]*[:：][ \t]*(?P<person>.*?) ?[(（](?P<username>[^()（）\n]+)[)）]\s*"
)


def claimed(directory: Directory) -> list[str]:
    return [entry for entry in directory.entries if _NAME.fullmatch(entry)]


def recognises(directory: Directory) -> bool:
    return 2 * len(claimed(directory)) >= len(directory.entries) > 0


def read(directory: Directory) -> ClassList:
    attempts: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    receipts: dict[str, dict[str, str]] = defaultdict(dict)
    for match in filter(None, map(_NAME.fullmatch, directory.entries)):
        files = attempts[match["owner"]][match["time"]]
        if match["file"]:
            files |= directory.files(match[0], match["file"])
        else:
            receipts[match["owner"]] |= directory.files(match[0], f"receipts/{match['time']}.txt")
    named = {
        owner: found
        for owner, own in receipts.items()
        if (found := _from_receipt(owner, directory.text(own[max(own)])))
    }
    prefix = _assignment_prefix(list(attempts), named)
    students = []
    for owner, by_time in attempts.items():
        username = owner.removeprefix(prefix)
        person = named[owner][0] if owner in named else username
        student = Student(
            username, {}, Layout.BLACKBOARD, person, username, other_files=receipts[owner]
        )
        if not any(by_time.values()):
            # The receipt holds what was typed into Blackboard, which may be the program.
            student = replace(student, doubts=(Message("downloads.only_receipt"),))
        own = [Attempt(time, by_time[time]) for time in sorted(by_time)]
        students.append(with_attempts(student, own, directory))
    return ClassList(Layout.BLACKBOARD, tuple(students))


def _from_receipt(owner: str, text: str) -> tuple[str, str] | None:
    """The full name and the username, from a first line such as `Name: Student A (student-a)`."""
    match = _RECEIPT_NAME.fullmatch(text.lstrip().partition("\n")[0][:500])
    if match and owner.endswith(f"_{match['username']}"):
        return match["person"], match["username"]
    return None


def _assignment_prefix(owners: list[str], named: Mapping[str, tuple[str, str]]) -> str:
    """What stands before every username. Both it and a username may hold underscores."""
    prefixes = {owner.removesuffix(username) for owner, (_, username) in named.items()}
    if not prefixes:
        fields = zip(*(owner.split("_")[:-1] for owner in owners), strict=False)
        shared = takewhile(lambda field: len(set(field)) == 1, fields)
        prefixes = {"".join(f"{field[0]}_" for field in shared)}
    prefix = min(prefixes)
    others = {f"{owner.rpartition('_')[0]}_" for owner in owners if not owner.startswith(prefix)}
    if not prefix or len(prefixes | others) > 1:
        titles = {owner.rpartition("_")[0] for owner in owners}
        raise LayoutError(Message("downloads.several_assignments", names=sorted(titles)))
    return prefix
