"""Canvas's Download Submissions: `name[_LATE]_userid_attachmentid_file`."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from judge.classroom.students.directory import Directory, imported_names, is_program, stem
from judge.classroom.students.model import ClassList, Layout, Student
from judge.core.messages import Message

_NUMBER = "[1-9][0-9]{0,19}"
_UPLOAD = rf"(?:(?P<attachment>{_NUMBER})_(?P<file>[^/]+/?)|(?:text|link)\.html)"
_NAME = re.compile(
    r"(?:(?P<person>[^/]*?)_)??(?P<late>(?:LATE|late)_)?"
    rf"(?P<id>(?(person){_NUMBER}|(?!))|anon_[A-Za-z0-9]{{5}})_{_UPLOAD}"
)
# Canvas takes `_12_` out of a name, but leaves a final `_12`, as in the group Team_12.
_NUMBERED_NAME = re.compile(
    rf"(?P<person>[^/]*?_[0-9]+)_(?P<late>(?:LATE|late)_)?(?P<id>{_NUMBER})_{_UPLOAD}"
)
# A name that was used before gets -1 to -7, and then a UUID, before all of its suffixes.
_BEFORE_SUFFIXES = r"(?=(?:(?:\.[A-Za-z][A-Za-z0-9]*)*\.[A-Za-z0-9]*)?$)"
_UUID = r"-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_ADDED = re.compile(rf"(?:{_UUID}|-[0-9]{{1,2}})+{_BEFORE_SUFFIXES}")
_ADDED_UUID = re.compile(_UUID + _BEFORE_SUFFIXES)
_MAX_GROUP_NUMBER = 99
_MAX_ATTACHMENTS_PER_USER = 1000


@dataclass(frozen=True)
class _Upload:
    entry: str
    person: str
    late: bool
    id: str
    attachment: int
    """0 for text or a link that was typed into Canvas."""
    file: str


def claimed(directory: Directory) -> list[str]:
    return [entry for entry in directory.entries if _NAME.fullmatch(entry)]


def recognises(directory: Directory) -> bool:
    uploads, _ = _uploads(claimed(directory))
    owners = {(upload.person, upload.id) for upload in uploads}
    ids = {upload.id for upload in uploads}
    # Teachers' own schemes, such as name_2026_1_hw.py or lab_3_1001_name.py, fit the pattern too.
    if len(owners) > len(ids) or 2 * len(uploads) <= len(directory.entries):
        return False
    return len(ids) > 1 or len(uploads) <= 2 or _is_one_program(uploads, directory)


def _is_one_program(uploads: Sequence[_Upload], directory: Directory) -> bool:
    programs = [upload for upload in uploads if is_program(upload.file)]
    texts = (directory.text(directory.prefix + upload.entry) for upload in programs)
    helpers = {"judge_trace", *(name for text in texts for name in imported_names(text))}
    return sum(stem(_ADDED.sub("", upload.file)) not in helpers for upload in programs) == 1


def read(directory: Directory) -> ClassList:
    uploads, guessed = _uploads(claimed(directory))
    by_owner: dict[tuple[str, str], list[_Upload]] = defaultdict(list)
    for upload in sorted(uploads, key=lambda upload: upload.attachment):
        by_owner[upload.person, upload.id].append(upload)
    students = tuple(_student(own, directory) for own in by_owner.values())
    notes = (Message("downloads.numbered_groups", names=guessed),) if guessed else ()
    return ClassList(Layout.CANVAS, students, notes=notes)


def _parse(pattern: re.Pattern[str], entry: str) -> _Upload | None:
    match = pattern.fullmatch(entry)
    if match is None:
        return None
    person, attachment = match["person"] or "", int(match["attachment"] or 0)
    return _Upload(
        entry, person, bool(match["late"]), match["id"], attachment, match["file"] or entry
    )


def _uploads(entries: Iterable[str]) -> tuple[list[_Upload], list[str]]:
    """Each entry taken apart, and the names that were read as ending in a number by a guess.

    `team_1_20_300_a.py` is the group `team_1` with the user id 20, or else the user `team` with
    the id 1, whose file is called `300_a.py`. The rest of the download mostly tells which.
    """
    uploads: list[_Upload] = []
    unclear: dict[tuple[str, str], list[tuple[_Upload, _Upload]]] = defaultdict(list)
    for entry in entries:
        short, long = _parse(_NAME, entry), _parse(_NUMBERED_NAME, entry)
        assert short
        if long and long.person == f"{short.person}_{short.id}":
            unclear[short.person, short.id].append((short, long))
        else:
            uploads.append(short)
    evidence = _Evidence.of(uploads, unclear)
    guessed = []
    for pairs in unclear.values():
        numbered = evidence.proves_numbered(pairs)
        if numbered is None and (numbered := evidence.suggests_numbered(*pairs[0])):
            guessed.append(pairs[0][1].person)
        uploads += [long if numbered else short for short, long in pairs]
    return uploads, guessed


@dataclass(frozen=True)
class _Evidence:
    """Each question is: does the name end in a number?"""

    clear_owners: frozenset[tuple[str, str]]
    typical_attachment: float
    """Among the names that can be read in one way only; 0 if there are none."""
    owners_by_id: Counter[str]
    long_attachments: Counter[int]
    is_series: bool
    """Most of the unclear names differ only in the number, as team_1 and team_2 do."""

    @classmethod
    def of(
        cls,
        clear: Sequence[_Upload],
        unclear: Mapping[tuple[str, str], Sequence[tuple[_Upload, _Upload]]],
    ) -> "_Evidence":
        owners = frozenset((upload.person, upload.id) for upload in clear)
        return cls(
            owners,
            median([upload.attachment for upload in clear if upload.attachment] or [0]),
            Counter(id for _, id in owners | unclear.keys()),
            Counter(long.attachment for pairs in unclear.values() for _, long in pairs),
            2 * len({person for person, _ in unclear}) <= len(unclear),
        )

    def proves_numbered(self, pairs: Sequence[tuple[_Upload, _Upload]]) -> bool | None:
        """A user id belongs to one name, and an attachment id to one file."""
        short, long = pairs[0]
        if (short.person, short.id) in self.clear_owners:
            return False
        if any(each.attachment and self.long_attachments[each.attachment] > 1 for _, each in pairs):
            return False
        repeats_attachment = len({each.attachment for each, _ in pairs}) < len(pairs)
        if repeats_attachment or not long.attachment:
            return True
        return True if self.owners_by_id[short.id] > 1 and long.attachment > int(long.id) else None

    def suggests_numbered(self, short: _Upload, long: _Upload) -> bool:
        if typical := self.typical_attachment:
            off = [abs(math.log(upload.attachment / typical)) for upload in (short, long)]
            return off[1] < off[0]
        # A site has more files than users, and more users than a class has groups.
        first, second, third = int(short.id), short.attachment, long.attachment
        fits_a_group = first <= _MAX_GROUP_NUMBER and third < _MAX_ATTACHMENTS_PER_USER * second
        return second < third and (self.is_series or second < first or fits_a_group)


def _student(uploads: Sequence[_Upload], directory: Directory) -> Student:
    versions: dict[str, list[_Upload]] = defaultdict(list)
    for upload in uploads:
        versions[_ADDED.sub("", upload.file) or upload.file].append(upload)
    current: dict[str, _Upload] = {}
    for original, found in versions.items():
        names = [_ADDED_UUID.sub("", upload.file) for upload in found]
        if len(found) > 1 and original not in names:
            # task-1.py and task-2.py may well be two files, not two versions of task.py.
            current |= dict(zip(names, found, strict=True))
        else:
            # Without its added -1, a resubmitted helper module can be imported again.
            current[original] = found[-1]
    replaced = [upload for upload in uploads if upload not in current.values()]
    files: dict[str, str] = {}
    other_files: dict[str, str] = {}
    for name, upload in current.items():
        files |= directory.files(upload.entry, name)
    for upload in replaced:
        other_files |= directory.files(upload.entry, f"earlier/{upload.attachment}/{upload.file}")
    last = uploads[-1]
    return Student(
        "_".join(filter(None, (last.person, last.id))),
        files,
        Layout.CANVAS,
        last.person,
        last.id,
        last.late,
        tuple(Message("downloads.replaced", name=upload.file) for upload in replaced),
        other_files=other_files,
    )
