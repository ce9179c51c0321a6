"""Giving a hand mark, and holding marks back from students."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from judge.core.messages import NO_MESSAGE, Message, sentences
from judge.core.text import points
from judge.course.courses import log
from judge.course.grades.standings import Standing
from judge.course.groups import sharing
from judge.course.models import (
    Assignment,
    Attachment,
    Mark,
    MarkedItem,
    Member,
    RubricLine,
    Submission,
)
from judge.course.web.refusals import Refusal


@dataclass(frozen=True)
class Draft:
    """A mark as staff enter it: either `typed_points`, or lines of the rubric and extra points."""

    comment: str = ""
    typed_points: float | None = None
    line_ids: Collection[int] = ()
    extra_points: float = 0


class Stale(Refusal):
    """The form was made before a change that its sender has not seen."""


def locked(item: MarkedItem) -> MarkedItem:
    """As it is now. Marks, rubrics and groups change in turn, so no mark keeps old points."""
    Assignment.objects.select_for_update(no_key=True).filter(pk=item.assignment_id).first()
    found = MarkedItem.objects.select_related("assignment").filter(pk=item.pk).first()
    if found is None:
        raise Refusal.not_found()
    return found


def starting_points(item: MarkedItem) -> float:
    return item.points if item.starts_full else 0


def rubric_total(item: MarkedItem, lines: Iterable[RubricLine], extra_points: float) -> float:
    total = starting_points(item) + sum(line.points for line in lines) + extra_points
    return round(min(max(0.0, total), item.points), 2)


def signed(amount: float) -> str:
    return f"{'+' if amount > 0 else '−' if amount < 0 else ''}{points(abs(amount))}"


def shown_score(score: float | None) -> str:
    return Message("reviewing.no_score") if score is None else points(score)


def mark_of(item: MarkedItem, student: Member) -> Mark | None:
    return item.marks.filter(student=student).select_related("marker").first()


def marks_in(own: Standing, student: Member) -> dict[int, Mark]:
    """By item, the rows of just those marks that the standing has: so none that is held back."""
    found = Mark.objects.filter(item__in=own.marks, student=student).prefetch_related("lines")
    return {each.item_id: each for each in found}


def attachments_of(item: MarkedItem, student: Member) -> QuerySet[Attachment]:
    """The newest first."""
    attempts = sharing.attempts_of(item.assignment, student)
    return item.attachments.filter(submission__in=attempts).order_by("-id")


def stamp(mark: Mark | None, newest: Attachment | None) -> str:
    """What a form says back, to show which mark and which file its sender saw."""
    return f"{f'{mark.pk}.{mark.revision}' if mark else ''}:{newest.pk if newest else ''}"


@transaction.atomic
def save(
    actor: Member,
    item: MarkedItem,
    student: Member,
    draft: Draft | None,
    *,
    seen: str | None,
    submission: Submission | None = None,
) -> float | None:
    """Mark a student and their partners, and give the points. No draft removes the mark.

    `seen` is the form's `stamp`.
    """
    item = locked(item)
    # An upload takes this lock too, so a new file comes wholly before the mark or after it.
    sharing.lock(item.assignment, student)
    mark = mark_of(item, student)
    before = mark.points if mark else None
    if seen is not None:
        seen_mark, _, seen_file = seen.partition(":")
        now_mark, _, now_file = stamp(mark, attachments_of(item, student).first()).partition(":")
        new_file = Message("marking.new_file") if seen_file != now_file else NO_MESSAGE
        if seen_mark != now_mark:
            if not new_file and _says(mark, draft):
                # Such as a form that was sent twice.
                return before
            raise Stale(sentences(_changed_meanwhile(mark), new_file), status=409)
        if new_file:
            raise Stale(new_file, status=409)
    after, reason = None, ""
    if draft:
        mark = mark or Mark(item=item, student=student)
        lines = _fill(mark, item, draft, actor)
        after = mark.points
        reason = "\n".join([*(f"{signed(x.points)} {x.text}" for x in lines), draft.comment])
    elif mark:
        mark.delete()
    else:
        return None
    what = Message(
        "reviewing.marked", item=item.name, before=shown_score(before), after=shown_score(after)
    )
    group = sharing.with_partners(item.assignment, student)
    sharing.copy_mark(item, student, group)
    log.marks(actor, item.assignment, [(x.pk, what) for x in group], reason.strip(), submission)
    return after


def _fill(mark: Mark, item: MarkedItem, draft: Draft, actor: Member) -> list[RubricLine]:
    lines = list(item.lines.filter(pk__in=draft.line_ids))
    if len(lines) != len(set(draft.line_ids)):
        raise Stale(Message("marking.line_gone"), status=409)
    if draft.typed_points is None:
        mark.extra_points = draft.extra_points
        mark.points = rubric_total(item, lines, draft.extra_points)
    else:
        mark.extra_points, mark.points = None, draft.typed_points
    mark.reason, mark.marker, mark.outdated = draft.comment, actor, False
    mark.revision += 1
    mark.save()
    mark.lines.set(lines)
    return lines


def _says(mark: Mark | None, draft: Draft | None) -> bool:
    if mark is None or draft is None:
        return mark is None and draft is None
    if mark.reason != draft.comment or mark.outdated:
        return False
    if mark.extra_points is None:
        return mark.points == draft.typed_points
    same_lines = {line.pk for line in mark.lines.all()} == set(draft.line_ids)
    return draft.typed_points is None and same_lines and mark.extra_points == draft.extra_points


def _changed_meanwhile(mark: Mark | None) -> Message:
    if mark is None:
        return Message("marking.removed_meanwhile")
    name = mark.marker.name if mark.marker else Message("marking.someone")
    return Message("marking.marked_meanwhile", name=name, points=points(mark.points))


@transaction.atomic
def hold(actor: Member, assignment: Assignment, *, held: bool) -> None:
    """Hold back all of the assignment's hand marks, or release them."""
    if Assignment.objects.filter(pk=assignment.pk, holds_marks=not held).update(holds_marks=held):
        what = Message("marking.held" if held else "marking.released")
        log.marks(actor, assignment, [(None, what)])
