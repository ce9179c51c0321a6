"""Storing every file of an upload, and attaching files to hand-marked items."""

import hashlib
from collections.abc import Mapping, Sequence
from datetime import datetime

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


def attachments_in(upload: Upload, assignment: Assignment) -> dict[MarkedItem, File]:
    """What the student chose for each item, or else a lone document for a lone item."""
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
        document = lone_document(upload.files, assignment.version)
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
    blobs = _Blobs(submission)
    listed = set(submission.files.values_list("name", "sha256"))
    rows = []
    for file in files:
        name, sha256 = visible(file.name), _sha256(file.data)
        if (name, sha256) not in listed:
            listed.add((name, sha256))
            rows.append(
                SubmittedFile(
                    submission=submission,
                    name=name,
                    size_bytes=len(file.data),
                    sha256=sha256,
                    content_id=blobs.keep(file.data),
                    received_at=received_at,
                )
            )
    if len(listed) > FILES_AN_ATTEMPT:
        raise Refusal(Message("upload.too_many_files", limit=FILES_AN_ATTEMPT), status=413)
    if blobs.added_bytes > _ALWAYS_TAKEN_MB * MB and blobs.total_bytes > STORED_MB * MB:
        message = Message("upload.no_space_left", limit=STORED_MB, small=_ALWAYS_TAKEN_MB)
        raise Refusal(message, status=413)
    SubmittedFile.objects.bulk_create(rows)
    for item, file in attachments.items():
        _attach(submission, item, file, blobs, received_at)


def is_kept(submission: Submission, files: Sequence[File]) -> bool:
    listed = set(submission.files.values_list("name", "sha256"))
    return all((visible(file.name), _sha256(file.data)) in listed for file in files)


class _Blobs:
    """One student's files in one assignment. A report sent with ten attempts is stored once."""

    def __init__(self, submission: Submission) -> None:
        stored = SubmittedFile.objects.filter(
            submission__assignment=submission.assignment_id,
            submission__student=submission.student_id,
        )
        rows = set(stored.values_list("sha256", "content", "size_bytes"))
        self._ids: dict[str, int] = {sha256: blob_id for sha256, blob_id, _ in rows}
        self.total_bytes = sum(size for _, _, size in rows)
        self.added_bytes = 0

    def keep(self, data: bytes) -> int:
        """The id of a blob with this content."""
        sha256 = _sha256(data)
        if sha256 not in self._ids:
            self._ids[sha256] = Blob.keep(data).pk
            self.total_bytes += len(data)
            self.added_bytes += len(data)
        return self._ids[sha256]


def _attach(
    submission: Submission, item: MarkedItem, file: File, blobs: _Blobs, received_at: datetime
) -> None:
    whose = submission.assignment, submission.student
    earlier = item.attachments.filter(submission__in=sharing.attempts_of(*whose))
    latest = earlier.order_by("id").last()
    # An unchanged report that comes again with later code keeps its time and its mark.
    if latest and latest.size_bytes == len(file.data) and latest.content.read() == file.data:
        return
    if earlier.count() >= FILES_AN_ITEM:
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
