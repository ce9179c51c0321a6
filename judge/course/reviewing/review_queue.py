"""What staff should look at, and in which order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

from judge.core.terms import RuleVerdict
from judge.course.grades.standings import Attempt, Standing, class_standings
from judge.course.models import Assignment, Member, ReviewRequest, Submission
from judge.grading.review import ReviewKind


class Need(IntEnum):
    REQUEST = 0
    FAULT = 1
    DECISION = 2
    """For one of the reasons in `judge.grading.review`."""
    MARKS = 3
    UNSEEN = 4
    NONE = 5

    @property
    def is_urgent(self) -> bool:
        return self <= Need.MARKS


@dataclass(frozen=True)
class Entry:
    need: Need
    student: Member
    attempt: Attempt
    counts: bool
    partners: tuple[Member, ...] = ()
    """The others whose attempt it is."""

    @property
    def reasons(self) -> list[str]:
        """The values of `ReviewKind` that still wait for a decision."""
        return self.attempt.review_kinds.split() if self.attempt.needs_decision else []

    @property
    def position(self) -> tuple[int, int]:
        return self.need.value, self.attempt.id


@dataclass(frozen=True)
class Filters:
    rule: str = ""
    verdict: str = ""
    waits_for: str = ""
    """A value of `ReviewKind`."""
    section: str = ""
    name: str = ""
    every_attempt: bool = False


def open_requests(assignments: Iterable[Assignment]) -> set[int]:
    """The ids of the submissions concerned."""
    asked = ReviewRequest.objects.filter(submission__assignment__in=assignments, answered_at=None)
    return set(asked.values_list("submission", flat=True))


def student_entries(
    student: Member, standing: Standing, asked: set[int], items: int, *, every_attempt: bool = False
) -> Iterator[Entry]:
    """The attempt that counts, and any other that waits for a person."""
    for attempt in standing.attempts:
        counts = attempt is standing.counted
        if attempt.id in asked:
            need = Need.REQUEST
        elif attempt.state == Submission.State.FAULT and attempt.points is None:
            need = Need.FAULT
        elif attempt in standing.undecided:
            need = Need.DECISION
        elif not (counts or every_attempt or (not standing.counted and attempt.points is None)):
            continue
        elif attempt.needs_decision:
            need = Need.DECISION
        elif (counts or (not standing.counted and attempt.state == Submission.State.NO_CODE)) and (
            len(standing.marks) < items or standing.outdated
        ):
            need = Need.MARKS
        else:
            need = Need.NONE if attempt.reviewed else Need.UNSEEN
        yield Entry(need, student, attempt, counts)


def _merged(found: Iterable[Entry]) -> list[Entry]:
    """One entry for an attempt that several students share, with the most urgent need."""
    merged: dict[int, Entry] = {}
    for entry in sorted(found, key=lambda each: each.need):
        first = merged.setdefault(entry.attempt.id, entry)
        if first is not entry:
            merged[entry.attempt.id] = replace(first, partners=(*first.partners, entry.student))
    return list(merged.values())


def entries(assignment: Assignment, filters: Filters) -> list[Entry]:
    asked, items = open_requests([assignment]), assignment.items.count()
    found = [
        entry
        for student, standing in class_standings(assignment)
        if filters.section in ("", student.section)
        and filters.name.casefold() in f"{student.name} {student.student_id}".casefold()
        for entry in student_entries(
            student, standing, asked, items, every_attempt=filters.every_attempt
        )
    ]
    found = _merged(found)
    if filters.waits_for:
        found = [entry for entry in found if filters.waits_for in entry.reasons]
    if filters.rule or filters.verdict:
        wanted = f"{' ' if filters.rule else ''}{filters.rule}:{filters.verdict}"
        matching = assignment.submissions.filter(verdicts__contains=wanted)
        if filters.verdict == RuleVerdict.UNPROVEN:
            # After the student's own crash every rule is `unproven`, with nothing to decide.
            matching = matching.filter(review_kinds__contains=ReviewKind.UNPROVEN)
        ids = set(matching.values_list("id", flat=True))
        found = [entry for entry in found if entry.attempt.id in ids]
    return sorted(found, key=lambda entry: entry.position)
