"""What a new attempt must know of those before it, in as few statements as a receipt can have."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Exists, FilteredRelation, OuterRef, Q

from judge.course.grades.standings import ATTEMPT_COLUMNS, Attempt, Standing, Terms, widest
from judge.course.groups import sharing
from judge.course.models import Assignment, Attachment, Extension, Member
from judge.course.submissions.keeping import StoredFile


@dataclass(frozen=True)
class EarlierWork:
    standing: Standing
    """Only its terms and attempts: it has no marks, and so no grade."""
    partners: Sequence[Member]
    requests: Mapping[tuple[str, str], int]
    """The ids of this student's own submissions, by request key and checksum."""
    files: Collection[StoredFile]
    """Those of this student's own submissions."""
    has_attachments: bool


def locked(assignment: Assignment, student: Member) -> EarlierWork:
    """It holds until the transaction ends, so two uploads cannot both take the last attempt."""
    group = _locked_group(assignment, student)
    terms = Terms.of(assignment, widest([extension for _, extension in group if extension]))
    attached = Exists(Attachment.objects.filter(submission=OuterRef("pk")))
    file_columns = "files__sha256", "files__content", "files__size_bytes"
    rows = sharing.attempts_of(assignment, student).order_by("id")
    attempts, requests, files, has_attachments = {}, {}, set(), False
    for key, checksum, is_attached, sha256, blob_id, size_bytes, *columns in rows.values_list(
        "request_key", "checksum", attached, *file_columns, *ATTEMPT_COLUMNS
    ):
        attempt = Attempt(terms, *columns)
        attempts[attempt.id] = attempt
        has_attachments |= is_attached
        if attempt.sender_id == student.pk:
            if key:
                requests[key, checksum] = attempt.id
            if sha256:
                files.add(StoredFile(sha256, blob_id, size_bytes))
    standing = Standing(terms, assignment.counts, list(attempts.values()))
    partners = [each for each, _ in group if each != student]
    return EarlierWork(standing, partners, requests, files, has_attachments)


def _locked_group(assignment: Assignment, student: Member) -> list[tuple[Member, Extension | None]]:
    """Takes the lock of `sharing.lock`: for a student alone, in the statement that reads."""
    if assignment.has_groups:
        sharing.lock(assignment, student)
        place = assignment.group_members.filter(student=student).values("group")
        partners = assignment.group_members.filter(group__in=place).values("student")
        members = Member.objects.filter(Q(pk=student.pk) | Q(pk__in=partners))
    else:
        members = Member.objects.filter(pk=student.pk).select_for_update(no_key=True, of=["self"])
    granted = FilteredRelation("extensions", condition=Q(extensions__assignment=assignment))
    rows = members.annotate(granted=granted).select_related("granted")  # type: ignore[misc]
    return [(each, getattr(each, "granted", None)) for each in rows]
