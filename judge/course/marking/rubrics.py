"""Changing an item's rubric, and with it every mark that was made from it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction

from judge.core.messages import Message
from judge.core.text import points
from judge.course.courses import log
from judge.course.marking import marks
from judge.course.models import Mark, MarkedItem, Member, RubricLine
from judge.course.web.refusals import Refusal

MOST_LINES = 100
MOST_COMMENTS = 100


@dataclass(frozen=True)
class Line:
    id: int | None
    """None for a new one."""
    text: str
    points: float


def stamp(item: MarkedItem, lines: Sequence[RubricLine]) -> str:
    """What a form says back, to show which rubric its sender saw."""
    state = item.starts_full, [(line.pk, line.text, line.points) for line in lines]
    return hashlib.sha256(repr(state).encode()).hexdigest()[:16]


@transaction.atomic
def change(
    actor: Member,
    item: MarkedItem,
    lines: Sequence[Line],
    *,
    removed: Sequence[int] = (),
    starts_full: bool,
    seen: str,
) -> int:
    """Gives the number of marks that changed."""
    item = marks.locked(item)
    stored = {line.pk: line for line in item.lines.all()}
    if seen != stamp(item, list(stored.values())):
        raise marks.Stale(Message("marking.rubric_changed_meanwhile"), status=409)
    changes = []
    if starts_full != item.starts_full:
        item.starts_full = starts_full
        item.save(update_fields=["starts_full"])
        start = points(marks.starting_points(item))
        changes.append(Message("marking.start_changed", item=item.name, points=start))
    for row in (stored[each] for each in removed):
        changes.append(_about("marking.line_removed", item, row))
        row.delete()
    for line in lines:
        if line.id is None:
            add_line(actor, item, line.text, line.points)
            continue
        row = stored[line.id]
        if row.text != line.text:
            changes.append(_about("marking.line_reworded", item, row, new=line.text))
            row.text = line.text
        if row.points != line.points:
            changes.append(_about("marking.line_changed", item, row, new=marks.signed(line.points)))
            row.points = line.points
        row.save()
    log.marks(actor, item.assignment, [(None, each) for each in changes])
    return recount(actor, item)


def add_line(actor: Member, item: MarkedItem, text: str, amount: float) -> RubricLine:
    """Call this in a transaction. A line that is already there is not added again."""
    item = marks.locked(item)
    if same := item.lines.filter(text=text, points=amount).first():
        return same
    if item.lines.count() >= MOST_LINES:
        raise Refusal(Message("marking.too_many_lines", limit=MOST_LINES))
    line = item.lines.create(text=text, points=amount)
    log.assignment(actor, item.assignment, _about("marking.line_added", item, line))
    return line


def keep_comment(item: MarkedItem, text: str) -> None:
    if text and not item.saved_comments.filter(text=text).exists():
        if item.saved_comments.count() >= MOST_COMMENTS:
            raise Refusal(Message("marking.too_many_comments", limit=MOST_COMMENTS))
        item.saved_comments.create(text=text)


@transaction.atomic
def recount(actor: Member, item: MarkedItem) -> int:
    """Bring each mark in line with the rubric and the item's points. Gives how many changed."""
    item = marks.locked(item)
    changed, entries = [], []
    for mark in item.marks.exclude(extra_points=None).prefetch_related("lines"):
        total = marks.rubric_total(item, mark.lines.all(), mark.extra_points or 0)
        if total != mark.points:
            scores = {"before": points(mark.points), "after": points(total)}
            entries.append(
                (mark.student_id, Message("marking.recounted", item=item.name, **scores))
            )
            mark.points = total
            changed.append(mark)
    Mark.objects.bulk_update(changed, ["points"], batch_size=500)
    log.marks(actor, item.assignment, entries)
    return len(changed)


def _about(code: str, item: MarkedItem, line: RubricLine, **values: str) -> Message:
    return Message(code, item=item.name, text=line.text, points=marks.signed(line.points), **values)
