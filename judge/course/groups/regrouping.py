"""Every change of groups: work out what it would do to each student, then do all of it or nothing.

Those who come together pool their attempts. Those who part each keep the attempts, marks and
extension that they had, so parting changes no grade and gives no attempt back.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from django.db.models import Count, Q

from judge.core.messages import NO_MESSAGE, Message, sentences
from judge.course.courses import log
from judge.course.grades.standings import Attempt, Standing, Standings, Terms, widest
from judge.course.groups import sharing
from judge.course.lti.changes import grades_may_have_changed
from judge.course.models import (
    Assignment,
    Attachment,
    CopyFlag,
    Extension,
    Group,
    GroupMember,
    LogEntry,
    Mark,
    Member,
    Share,
)
from judge.course.reviewing.reviews import shown_score


@dataclass(frozen=True)
class Lineup:
    """Students who are to be together, and with nobody else. One student is to work alone."""

    students: Sequence[Member]
    name: str = ""
    fixed: bool = True


@dataclass(frozen=True)
class Change:
    student: Member
    lineup: Lineup
    before: Standing
    after: Standing

    @property
    def partners(self) -> list[Member]:
        return [each for each in self.lineup.students if each != self.student]

    @property
    def moves(self) -> bool:
        former = {place.student_id for place in self.before.group} - {self.student.pk}
        return former != {each.pk for each in self.partners}


@dataclass
class Plan:
    assignment: Assignment
    lineups: list[Lineup]
    changes: dict[int, Change] = field(default_factory=dict)
    """By the id of the student."""
    obstacles: list[Message] = field(default_factory=list)
    """It can be applied only if there is none."""
    kept_extensions: dict[int, Extension] = field(default_factory=dict)
    """What held through a partner, and becomes the student's own."""

    @property
    def touches_work(self) -> bool:
        return any(c.before.attempts or c.before.marks for c in self.changes.values())


def lock(assignment: Assignment) -> Assignment:
    """As it is now. Until the transaction ends, nobody hands in, marks or regroups."""
    return Assignment.objects.select_for_update(no_key=True).get(pk=assignment.pk)


def why_not_smaller(assignment: Assignment, size: int) -> Message:
    """Empty if the largest size of a group can be lowered to this."""
    counted = Count("members", filter=Q(members__student__active=True))
    sizes = assignment.groups.annotate(size=counted).values_list("size", flat=True)
    if (largest := max(sizes, default=0)) > size or (largest and size == 1):
        return Message("groups.size_in_use", size=max(largest, 2))
    shares = Share.objects.filter(submission__assignment=assignment)
    if size == 1 and (shares.exists() or assignment.adjustments.exists() or sizes):
        return Message("groups.size_has_history")
    return NO_MESSAGE


def plan(assignment: Assignment, wanted: Sequence[Lineup], *, separate: bool = False) -> Plan:
    """With `separate`, those who part keep only the attempts that their own side handed in."""
    lineups = [*wanted, *_left_behind(assignment, wanted)]
    standings = Standings([assignment], [each for lineup in lineups for each in lineup.students])
    extensions = {each.student_id: each for each in assignment.extensions.all()}
    found = Plan(assignment, lineups)
    for lineup in lineups:
        before = {each.pk: standings.of(assignment, each) for each in lineup.students}
        for key, own in before.items():
            former = [extensions[p.student_id] for p in own.group if p.student_id in extensions]
            loses_one = any(each.student_id not in before for each in former)
            if loses_one and own.attempts and (shared := widest(former)):
                found.kept_extensions[key] = shared
        held = (found.kept_extensions.get(key) or extensions.get(key) for key in before)
        terms = Terms.of(assignment, widest([each for each in held if each]))
        attempts = _pooled(before, terms, separate)
        marks = {item: points for own in before.values() for item, points in own.marks.items()}
        if separate and not attempts:
            marks = {}
        for student in lineup.students:
            after = replace(before[student.pk], terms=terms, attempts=attempts, marks=marks)
            found.changes[student.pk] = Change(student, lineup, before[student.pk], after)
        found.obstacles += _obstacles(assignment, [found.changes[key] for key in before])
    return found


def _left_behind(assignment: Assignment, wanted: Sequence[Lineup]) -> Iterator[Lineup]:
    named = {each.pk for lineup in wanted for each in lineup.students}
    rest: dict[Group, list[Member]] = {}
    touched = assignment.group_members.filter(student__in=named).values("group")
    places = GroupMember.objects.filter(group__in=touched).select_related("group", "student")
    for place in places.order_by("id"):
        if place.student_id not in named:
            rest.setdefault(place.group, []).append(place.student)
    return (Lineup(students, group.name, group.fixed) for group, students in rest.items())


def _pooled(before: Mapping[int, Standing], terms: Terms, separate: bool) -> list[Attempt]:
    parting = {place.student_id for own in before.values() for place in own.group} - before.keys()
    by_id = {each.id: each for own in before.values() for each in own.attempts}
    return [
        by_id[key]._replace(terms=terms)
        for key in sorted(by_id)
        if not (separate and by_id[key].sender_id in parting)
    ]


def _obstacles(assignment: Assignment, changes: Sequence[Change]) -> Iterator[Message]:
    names, after = [each.student.name for each in changes], changes[0].after
    size = sum(each.student.active for each in changes)
    if size > assignment.group_size and any(_gains_partner(each) for each in changes):
        yield Message("groups.too_large", names=names, most=assignment.group_size)
    limit, used = after.terms.attempt_limit, after.attempts_used
    if limit is not None and used > max(limit, *(each.before.attempts_used for each in changes)):
        yield Message("groups.too_many_attempts", names=names, used=used, limit=limit)
    if any(
        after.marks.get(item, points) != points
        for each in changes
        for item, points in each.before.marks.items()
    ):
        yield Message("groups.marks_differ", names=names)


def _gains_partner(change: Change) -> bool:
    former = {place.student_id for place in change.before.group}
    return any(each.pk not in former for each in change.partners)


def apply(actor: Member, plan: Plan, reason: str = "") -> None:
    """Call this in the transaction that locked the assignment and made the plan."""
    assert not plan.obstacles
    assignment, changes = plan.assignment, list(plan.changes.values())
    assignment.groups.filter(members__student__in=list(plan.changes)).delete()
    together = [each for each in plan.lineups if len(each.students) > 1]
    groups = Group.objects.bulk_create(
        Group(assignment=assignment, name=each.name, fixed=each.fixed) for each in together
    )
    GroupMember.objects.bulk_create(
        GroupMember(group=group, assignment=assignment, student=student)
        for group, lineup in zip(groups, together, strict=True)
        for student in lineup.students
    )
    for key, extension in plan.kept_extensions.items():
        terms = {"due_at": extension.due_at, "extra_attempts": extension.extra_attempts}
        created = terms | {"reason": Message("groups.extension_kept")}
        assignment.extensions.update_or_create(
            student_id=key, defaults=terms, create_defaults=created
        )
    _share_attempts(changes)
    grades_may_have_changed(assignment.course_id)
    for lineup in plan.lineups:
        members = [plan.changes[each.pk] for each in lineup.students]
        if any(each.moves and each.after.attempts for each in members):
            own = [each.id for each in members[0].after.attempts]
            CopyFlag.objects.filter(submission__in=own, other__in=own).delete()
        if any(each.moves and each.before.marks for each in members):
            _share_marks(assignment, members)
    LogEntry.objects.bulk_create(
        entry for each in changes if each.moves for entry in _entries(actor, plan, each, reason)
    )


def _ids(attempts: Iterable[Attempt]) -> set[int]:
    return {each.id for each in attempts}


def _share_attempts(changes: Sequence[Change]) -> None:
    gained = []
    for change in changes:
        before, after = _ids(change.before.attempts), _ids(change.after.attempts)
        gained += [Share(submission_id=key, student=change.student) for key in after - before]
        if lost := before - after:
            Share.objects.filter(student=change.student, submission__in=lost).delete()
    Share.objects.bulk_create(gained)


def _share_marks(assignment: Assignment, members: Sequence[Change]) -> None:
    students, after = [each.student for each in members], members[0].after
    for item in assignment.items.all():
        marks = Mark.objects.filter(item=item, student__in=students)
        if item.pk not in after.marks:
            marks.delete()
            continue
        marked = next(each for each in members if item.pk in each.before.marks)
        sharing.copy_mark(item, marked.student, students)
        files = Attachment.objects.filter(item=item).order_by("id").values_list("id", flat=True)
        old, new = (
            files.filter(submission__in=_ids(each.attempts)).last()
            for each in (marked.before, after)
        )
        if old != new:
            marks.update(outdated=True)


def _entries(actor: Member, plan: Plan, change: Change, reason: str) -> Iterator[LogEntry]:
    """The student sees the first, so it says nothing of marks, which may be held back."""
    names = [each.name for each in change.partners]
    what = Message("groups.now_with", names=names) if names else Message("groups.now_alone")
    old, new = (each.counted and each.counted.points for each in (change.before, change.after))
    points = NO_MESSAGE
    if old != new:
        points = Message("groups.points_changed", before=shown_score(old), after=shown_score(new))
    about = actor, plan.assignment, change.student
    yield log.entry(LogEntry.Kind.GROUP, *about, sentences(what, points), reason)
    if change.before.total != change.after.total:
        before, after = shown_score(change.before.total), shown_score(change.after.total)
        what = Message("groups.grade_changed", before=before, after=after)
        yield log.entry(LogEntry.Kind.GRADE, *about, what, reason)
