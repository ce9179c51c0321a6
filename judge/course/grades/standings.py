"""From attempts to grades: deadlines, late penalties, and which attempt counts.

None of it is stored, so a new due time or an extension takes effect at once and everywhere.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Max, QuerySet
from django.utils import timezone

from judge.course.models import Assignment, Extension, Mark, Member, Submission

_DAY = timedelta(hours=24)
_COLUMNS = (
    "id", "number", "received_at", "state", "score", "max_score",
    "score_override", "refunded", "review_kinds", "points_in_doubt", "reviewed",
)  # fmt: skip


@dataclass(frozen=True)
class Terms:
    """An assignment's rules as they hold for one student."""

    due_at: datetime
    closes_at: datetime
    attempt_limit: int | None
    late_percent_per_day: int
    extended: bool
    zone: tzinfo

    @classmethod
    def of(cls, assignment: Assignment, extension: Extension | None) -> "Terms":
        # In UTC: Python compares and subtracts two times of one zone by the wall clock.
        due_at, limit = assignment.due_at.astimezone(UTC), assignment.attempt_limit
        if extension and extension.due_at:
            due_at = max(due_at, extension.due_at.astimezone(UTC))
        if extension and limit is not None:
            limit += extension.extra_attempts
        closes_at = max(due_at, assignment.closes_at.astimezone(UTC))
        percent, zone = assignment.late_percent_per_day, assignment.course.zone
        return cls(due_at, closes_at, limit, percent, bool(extension), zone)

    def days_late(self, received_at: datetime) -> int:
        """Each started day counts. Across a clock change, a day ends after 24 hours or at the
        local time of the deadline, whichever is later."""
        if received_at <= self.due_at:
            return 0
        days = math.ceil((received_at - self.due_at) / _DAY)
        if days > 1 and received_at <= self._same_local_time(days - 1):
            return days - 1
        return days

    def _same_local_time(self, days_later: int) -> datetime:
        """If the clocks show that time twice, the second."""
        local = self.due_at.astimezone(self.zone) + days_later * _DAY
        return local.replace(fold=1).astimezone(UTC)

    def penalty_percent(self, received_at: datetime) -> int:
        return min(100, self.days_late(received_at) * self.late_percent_per_day)


class Attempt(NamedTuple):
    """A tuple, since a course's page makes tens of thousands of them."""

    terms: Terms
    id: int
    number: int
    received_at: datetime
    state: str
    score: float | None
    max_score: float | None
    score_override: float | None
    refunded: bool
    review_kinds: str
    points_in_doubt: float
    reviewed: bool

    @property
    def days_late(self) -> int:
        return self.terms.days_late(self.received_at)

    @property
    def penalty_percent(self) -> int:
        if self.score_override is not None:
            return 0
        return self.terms.penalty_percent(self.received_at)

    @property
    def has_points(self) -> bool:
        return self.score is not None or self.score_override is not None

    @property
    def points(self) -> float | None:
        """What it is worth; None, never zero, until it has a result or a score set by staff."""
        if self.score_override is not None:
            return self.score_override
        if self.score is None:
            return None
        return round(self.score * (100 - self.penalty_percent) / 100, 2)

    @property
    def needs_decision(self) -> bool:
        """Its result needs a person, and nobody has reviewed it or set its score."""
        return bool(self.review_kinds) and not self.reviewed and self.score_override is None

    @property
    def best_possible_points(self) -> float:
        """What it would be worth if staff decided every open question for the student."""
        if not self.needs_decision or self.score is None:
            return self.points or 0
        return round((self.score + self.points_in_doubt) * (100 - self.penalty_percent) / 100, 2)


@dataclass(frozen=True)
class Standing:
    """Where one student stands in one assignment."""

    terms: Terms
    counts: str
    attempts: Sequence[Attempt] = ()
    """Oldest first."""
    marks: Mapping[int, float] = field(default_factory=dict)
    """By the id of the hand-marked item."""
    outdated: Collection[int] = ()
    """The items whose mark is of an earlier file."""

    @cached_property
    def counted(self) -> Attempt | None:
        newest_first = [each for each in reversed(self.attempts) if each.has_points]
        if self.counts == Assignment.Counts.LAST:
            return next(iter(newest_first), None)
        return max(newest_first, key=lambda each: each.points or 0, default=None)

    @cached_property
    def undecided(self) -> list[Attempt]:
        """The attempts on which a person's decision can change the grade.

        Besides the one that counts, that is the most promising of those that could overtake it.
        Once that is decided, the next takes its place.
        """
        counted = self.counted
        waiting = [each for each in reversed(self.attempts) if each.needs_decision]
        if counted is None or not waiting:
            return []
        found = [counted] if counted.needs_decision else []
        if self.counts == Assignment.Counts.BEST:
            rival = max(waiting, key=lambda each: each.best_possible_points)
            if rival.best_possible_points > counted.best_possible_points:
                found.append(rival)
        return found

    @property
    def total(self) -> float | None:
        points = self.counted.points if self.counted else None
        if points is None and not self.marks:
            return None
        return round((points or 0) + sum(self.marks.values()), 2)

    @property
    def pending(self) -> bool:
        """An attempt that has no result yet could change the grade."""
        final = self.counted.number if self.counted and self.counts == "last" else 0
        return any(not each.has_points and each.number > final for each in self.attempts)

    @property
    def attempts_left(self) -> int | None:
        if self.terms.attempt_limit is None:
            return None
        return max(0, self.terms.attempt_limit - sum(not each.refunded for each in self.attempts))

    def attempt(self, submission_id: int) -> Attempt:
        return next(each for each in self.attempts if each.id == submission_id)


class Standings:
    """The standings in some assignments, of everyone or of some members, read in three queries."""

    def __init__(
        self, assignments: Iterable[Assignment], members: Sequence[Member] | None = None
    ) -> None:
        self._assignments = {each.pk: each for each in assignments}

        def rows(table: QuerySet[Any], assignment: str = "assignment") -> QuerySet[Any]:
            found = table.filter(**{f"{assignment}__in": list(self._assignments)})
            return found if members is None else found.filter(student__in=members)

        self._usual = {key: Terms.of(each, None) for key, each in self._assignments.items()}
        self._extended = {
            (each.assignment_id, each.student_id): Terms.of(
                self._assignments[each.assignment_id], each
            )
            for each in rows(Extension.objects.all())
        }
        self._attempts: dict[tuple[int, int], list[Attempt]] = defaultdict(list)
        submissions = rows(Submission.objects.order_by("number"))
        for assignment, student, *rest in submissions.values_list(
            "assignment", "student", *_COLUMNS
        ):
            attempt = Attempt(self._terms(assignment, student), *rest)
            self._attempts[assignment, student].append(attempt)
        self._marks: dict[tuple[int, int], dict[int, float]] = defaultdict(dict)
        self._outdated: dict[tuple[int, int], set[int]] = defaultdict(set)
        marks = rows(Mark.objects.all(), "item__assignment")
        for assignment, student, item, points, outdated in marks.values_list(
            "item__assignment", "student", "item", "points", "outdated"
        ):
            self._marks[assignment, student][item] = points
            if outdated:
                self._outdated[assignment, student].add(item)

    def _terms(self, assignment: int, student: int) -> Terms:
        return self._extended.get((assignment, student), self._usual[assignment])

    def of(self, assignment: Assignment, student: Member) -> Standing:
        key = assignment.pk, student.pk
        attempts, marks = self._attempts.get(key, ()), self._marks.get(key, {})
        outdated = self._outdated.get(key, ())
        return Standing(self._terms(*key), assignment.counts, attempts, marks, outdated)


def standing(assignment: Assignment, student: Member) -> Standing:
    return Standings([assignment], [student]).of(assignment, student)


def class_standings(assignment: Assignment) -> list[tuple[Member, Standing]]:
    standings = Standings([assignment])
    return [(each, standings.of(assignment, each)) for each in assignment.course.students()]


def hidden_released(assignment: Assignment) -> bool:
    if assignment.release != Assignment.Release.AT_CLOSE:
        return assignment.release == Assignment.Release.NOW
    last = assignment.extensions.aggregate(last=Max("due_at", default=assignment.closes_at))["last"]
    return bool(timezone.now() > max(last, assignment.closes_at))
