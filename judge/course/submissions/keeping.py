"""Storing every file of an upload, and attaching files to hand-marked items."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from judge.core.messages import Message
from judge.core.text import visible
from judge.course.groups import sharing
from judge.course.limits import ATTACHMENT_MB, MB
from judge.course.models import Assignment, Blob, MarkedItem, Submission, SubmittedFile
from judge.course.submissions.uploads import File, Upload, lone_document, shown_name
from judge.course.web.refusals import Refusal

FILES_AN_ATTEMPT = 2000
FILES_AN_ITEM = 50
STORED_MB = 500
"""For one student in one assignment. Files with the same content count once."""
_ALWAYS_TAKEN_MB = 1
"""However much is stored, so that nobody is ever kept from handing in code."""


class StoredFile(NamedTuple):
    sha256: str
    blob_id: int
    size_bytes: int


def attachments_in(upload: Upload, assignment: Assignment) -> dict[MarkedItem, File]:
    """What the student chose for each item, or else a lone document for a lone item."""
    if not upload.has_documents:
        return {}
    items = {item.name: item for item in assignment.items.filter(takes_file=True)}
    for item_name, file in upload.attachments.items():
        if item_name not in items:
            code = "upload.unknown_item" if items else "upload.no_items"
            raise Refusal(Message(code, item=shown_name(item_name), items=list(items)))
        if len(file.data) > ATTACHMENT_MB * MB:
            name = shown_name(file.name)
            message = Message("upload.file_too_large", name=name, limit=ATTACHMENT_MB)
            raise Refusal(message, status=413)
    found = {items[item_name]: file for item_name, file in upload.attachments.items()}
    if len(items) == 1 and not found and assignment.version:
        document = lone_document(upload, assignment.version)
        found = dict.fromkeys(items.values(), document) if document else {}
    for file in found.values():
        if not file.data:
            raise Refusal(Message("upload.empty_file", name=shown_name(file.name)))
    return found


def keep(
    submission: Submission,
    files: Sequence[File],
    attachments: Mapping[MarkedItem, File],
    received_at: datetime,
) -> None:
    """Call this in a transaction that has locked the student. Sending a file twice adds nothing."""
    stored = SubmittedFile.objects.filter(
        submission__assignment=submission.assignment_id, submission__student=submission.student_id
    )
    blobs = _Blobs(map(StoredFile._make, stored.values_list("sha256", "content", "size_bytes")))
    new = _new_files(files, set(submission.files.values_list("name", "sha256")))
    blobs.keep_all(new)
    _list_files(submission, new, blobs, received_at)
    for item, file in attachments.items():
        _attach(submission, item, file, blobs, received_at)


def keep_new(
    submission: Submission,
    files: Sequence[File],
    attachments: Mapping[MarkedItem, File],
    stored: Collection[StoredFile],
) -> list[SubmittedFile]:
    """As `keep`, but it first saves the submission. `stored` is what the student already has."""
    blobs, new = _Blobs(stored), _new_files(files, set())
    blobs.keep_all(new, submission.archive)
    submission.save()
    rows = _list_files(submission, new, blobs, submission.received_at)
    for item, file in attachments.items():
        _attach(submission, item, file, blobs, submission.received_at)
    return rows


_Files = Mapping[tuple[str, str], bytes]
"""By name and SHA-256."""


def _new_files(files: Sequence[File], listed: set[tuple[str, str]]) -> _Files:
    found = {(visible(file.name), _sha256(file.data)): file.data for file in files}
    if len(listed | found.keys()) > FILES_AN_ATTEMPT:
        raise Refusal(Message("upload.too_many_files", limit=FILES_AN_ATTEMPT), status=413)
    return {key: data for key, data in found.items() if key not in listed}


def _list_files(
    submission: Submission, files: _Files, blobs: "_Blobs", received_at: datetime
) -> list[SubmittedFile]:
    return SubmittedFile.objects.bulk_create(
        SubmittedFile(
            submission=submission,
            name=name,
            size_bytes=len(data),
            sha256=sha256,
            content_id=blobs.ids[sha256],
            received_at=received_at,
        )
        for (name, sha256), data in files.items()
    )


def is_kept(submission: Submission, files: Sequence[File]) -> bool:
    listed = set(submission.files.values_list("name", "sha256"))
    return all((visible(file.name), _sha256(file.data)) in listed for file in files)


class _Blobs:
    """One student's files in one assignment. A report sent with ten attempts is stored once."""

    def __init__(self, stored: Iterable[StoredFile]) -> None:
        rows = set(stored)
        self.ids = {each.sha256: each.blob_id for each in rows}
        self._stored_bytes = sum(each.size_bytes for each in rows)

    def keep_all(self, files: _Files, *others: Blob) -> None:
        """In one statement, which saves `others` too."""
        new = {sha256: data for (_, sha256), data in files.items() if sha256 not in self.ids}
        added = sum(map(len, new.values()))
        if added > _ALWAYS_TAKEN_MB * MB and self._stored_bytes + added > STORED_MB * MB:
            message = Message("upload.no_space_left", limit=STORED_MB, small=_ALWAYS_TAKEN_MB)
            raise Refusal(message, status=413)
        blobs = {sha256: Blob.of(data) for sha256, data in new.items()}
        Blob.objects.bulk_create([*blobs.values(), *others])
        self.ids |= {sha256: blob.pk for sha256, blob in blobs.items()}

    def keep(self, data: bytes) -> int:
        """The id of a blob with this content."""
        sha256 = _sha256(data)
        if sha256 not in self.ids:
            self.ids[sha256] = Blob.keep(data).pk
        return self.ids[sha256]


def _attach(
    submission: Submission, item: MarkedItem, file: File, blobs: _Blobs, received_at: datetime
) -> None:
    whose = submission.assignment, submission.student
    earlier = item.attachments.filter(submission__in=sharing.attempts_of(*whose))
    latest = earlier.order_by("id").last()
    # An unchanged report that comes again with later code keeps its time and its mark.
    if latest and latest.size_bytes == len(file.data) and latest.content.read() == file.data:
        return
    if latest and earlier.count() >= FILES_AN_ITEM:
        raise Refusal(Message("upload.too_many_versions", limit=FILES_AN_ITEM, item=item.name))
    item.marks.filter(student__in=sharing.with_partners(*whose)).update(outdated=True)
    submission.attachments.create(
        item=item,
        name=shown_name(file.name),
        size_bytes=len(file.data),
        content_id=blobs.keep(file.data),
        received_at=received_at,
    )


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
