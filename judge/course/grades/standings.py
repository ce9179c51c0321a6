"""From attempts to grades: deadlines, late penalties, and which attempt counts.

None of it is stored, so a new due time or an extension takes effect at once and everywhere.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from judge.course.models import (
    Adjustment,
    Assignment,
    Extension,
    GroupMember,
    Mark,
    Member,
    Share,
    Submission,
)

_Key = tuple[int, int]
"""The ids of an assignment and a student."""
_DAY = timedelta(hours=24)
ATTEMPT_COLUMNS = (
    "id", "number", "received_at", "state", "score", "max_score",
    "score_override", "refunded", "review_kinds", "points_in_doubt", "reviewed",
    "spared", "student",
)  # fmt: skip


def widest(extensions: Sequence[Extension]) -> Extension | None:
    """What holds for a group: the latest due time of any member, and the most extra attempts."""
    if len(extensions) <= 1:
        return next(iter(extensions), None)
    return Extension(
        due_at=max((each.due_at for each in extensions if each.due_at), default=None),
        extra_attempts=max(each.extra_attempts for each in extensions),
    )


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
    spared: bool = False
    sender_id: int = 0

    @classmethod
    def of(cls, terms: Terms, submission: Submission) -> "Attempt":
        return cls(terms, *map(submission.serializable_value, ATTEMPT_COLUMNS))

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
    group: Sequence[GroupMember] = ()
    """Everyone in the student's group, the student included."""
    adjustment: float = 0
    """For this member alone."""
    marks_held: bool = False

    @property
    def released(self) -> "Standing":
        """All that may leave the staff. `released.total` is the grade that the student sees."""
        return replace(self, marks={}, outdated=()) if self.marks_held else self

    @cached_property
    def _spared_ids(self) -> set[int]:
        """Code that could not be loaded uses no attempt, so it must not count either.

        If it earns points later, as when staff mend the problem and regrade, it is an attempt after
        all: the newest first, as far as the limit allows. A score set by staff always stands.
        """
        spared = [each for each in self.attempts if each.spared and each.score_override is None]
        if not spared:
            return set()
        earning = [each.id for each in reversed(spared) if each.score]
        if self.terms.attempt_limit is not None:
            used = sum(not each.refunded and each not in spared for each in self.attempts)
            earning = earning[: max(0, self.terms.attempt_limit - used)]
        return {each.id for each in spared}.difference(earning)

    def is_spared(self, attempt: Attempt) -> bool:
        return attempt.id in self._spared_ids

    @cached_property
    def counted(self) -> Attempt | None:
        graded = [each for each in reversed(self.attempts) if each.has_points]
        newest_first = [each for each in graded if not self.is_spared(each)]
        # Whoever has handed in nothing else has 0 points, and not none.
        newest_first = newest_first or [each for each in graded if not each.points]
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
        return round(max(0, (points or 0) + sum(self.marks.values()) + self.adjustment), 2)

    @property
    def pending(self) -> bool:
        """An attempt that has no result yet could change the grade."""
        final = self.counted.id if self.counted and self.counts == "last" else 0
        waiting = (each for each in self.attempts if each.state != Submission.State.NO_CODE)
        return any(not each.has_points and each.id > final for each in waiting)

    @property
    def attempts_used(self) -> int:
        return sum(not (each.refunded or self.is_spared(each)) for each in self.attempts)

    @property
    def attempts_left(self) -> int | None:
        limit = self.terms.attempt_limit
        return None if limit is None else max(0, limit - self.attempts_used)

    @property
    def next_number(self) -> int:
        return max([len(self.attempts), *(each.number for each in self.attempts)]) + 1

    def attempt(self, submission_id: int) -> Attempt:
        return next(each for each in self.attempts if each.id == submission_id)

    def before(self, submission_id: int) -> Attempt | None:
        """Numbers can repeat, since attempts from before a group was formed keep theirs."""
        return next((each for each in reversed(self.attempts) if each.id < submission_id), None)


class Standings:
    """The standings in some assignments, of everyone or of some members.

    They are read in three queries, or in six if an assignment has groups.
    """

    def __init__(
        self,
        assignments: Iterable[Assignment],
        members: Sequence[Member] | None = None,
        *,
        attempt_ids: Collection[int] | None = None,
    ) -> None:
        """With `attempt_ids`, ask only about students who have no other attempts than these."""
        self._assignments = {each.pk: each for each in assignments}
        self._members = members
        # A query for no assignment never reaches the database.
        self._grouped = [key for key, each in self._assignments.items() if each.has_groups]
        self._groups = self._read_groups()
        self._usual = {key: Terms.of(each, None) for key, each in self._assignments.items()}
        self._extended = self._read_extensions()
        self._attempts = self._read_attempts(attempt_ids)
        adjustments = self._own(Adjustment.objects.filter(assignment__in=self._grouped))
        self._adjustments = {(a.assignment_id, a.student_id): a.points for a in adjustments}
        self._marks: dict[_Key, dict[int, float]] = defaultdict(dict)
        self._outdated: dict[_Key, set[int]] = defaultdict(set)
        marks = self._own(Mark.objects.filter(item__assignment__in=list(self._assignments)))
        for assignment, student, item, points, outdated in marks.values_list(
            "item__assignment", "student", "item", "points", "outdated"
        ):
            self._marks[assignment, student][item] = points
            if outdated:
                self._outdated[assignment, student].add(item)

    def _own(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows if self._members is None else rows.filter(student__in=self._members)

    def _read_groups(self) -> dict[_Key, list[GroupMember]]:
        places = GroupMember.objects.filter(assignment__in=self._grouped)
        if self._members is not None:
            places = places.filter(group__in=self._own(places).values("group"))
        groups: dict[int, list[GroupMember]] = defaultdict(list)
        found = {}
        for place in places.select_related("group", "student__user").order_by("id"):
            groups[place.group_id].append(place)
            found[place.assignment_id, place.student_id] = groups[place.group_id]
        return found

    def _read_extensions(self) -> dict[_Key, Terms]:
        rows = Extension.objects.filter(assignment__in=list(self._assignments))
        if self._members is not None:
            partners = {student for _, student in self._groups}
            rows = rows.filter(student__in=partners | {each.pk for each in self._members})
        found: dict[_Key, list[Extension]] = defaultdict(list)
        for each in rows:
            group = self._groups.get((each.assignment_id, each.student_id), [each])
            for place in group:
                found[each.assignment_id, place.student_id].append(each)
        return {
            key: Terms.of(self._assignments[key[0]], widest(extensions))
            for key, extensions in found.items()
        }

    def _read_attempts(self, ids: Collection[int] | None) -> dict[_Key, list[Attempt]]:
        shares = Share.objects.filter(submission__assignment__in=self._grouped)
        rows = Submission.objects.filter(assignment__in=list(self._assignments))
        if ids is not None:
            rows = rows.filter(pk__in=ids)
        elif self._members is not None:
            shares = self._own(shares)
            rows = rows.filter(Q(student__in=self._members) | Q(pk__in=shares.values("submission")))
        # Attempts first: one that arrives between the two queries is then not seen without shares.
        columns = list(rows.order_by("id").values_list("assignment", *ATTEMPT_COLUMNS))
        partners: dict[int, list[int]] = defaultdict(list)
        for submission, student in shares.values_list("submission", "student__id"):
            partners[submission].append(student)
        found: dict[_Key, list[Attempt]] = defaultdict(list)
        for assignment, *rest in columns:
            for student in (rest[-1], *partners.get(rest[0], ())):
                found[assignment, student].append(Attempt(self._terms(assignment, student), *rest))
        return found

    def _terms(self, assignment: int, student: int) -> Terms:
        return self._extended.get((assignment, student), self._usual[assignment])

    def of(self, assignment: Assignment, student: Member) -> Standing:
        key = assignment.pk, student.pk
        return Standing(
            self._terms(*key),
            assignment.counts,
            self._attempts.get(key, ()),
            self._marks.get(key, {}),
            self._outdated.get(key, ()),
            group=self._groups.get(key, ()),
            adjustment=self._adjustments.get(key, 0),
            marks_held=assignment.holds_marks,
        )


def standing(assignment: Assignment, student: Member) -> Standing:
    return Standings([assignment], [student]).of(assignment, student)


def class_standings(assignment: Assignment) -> list[tuple[Member, Standing]]:
    """Every student of the course, with `total` as their grade."""
    standings = Standings([assignment])
    return [(each, standings.of(assignment, each)) for each in assignment.course.students()]


def hidden_released(assignment: Assignment) -> bool:
    if assignment.release != Assignment.Release.AT_CLOSE:
        return assignment.release == Assignment.Release.NOW
    if timezone.now() <= assignment.closes_at:
        return False
    last = assignment.extensions.aggregate(last=Max("due_at", default=assignment.closes_at))["last"]
    return bool(timezone.now() > max(last, assignment.closes_at))
