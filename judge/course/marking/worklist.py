"""Whom one member of staff has to mark, and who comes next."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from judge.course.grades.standings import Standing, class_standings
from judge.course.models import Assignment, MarkedItem, Member

ALL, MINE, SECTION = "all", "mine", "section:"


@dataclass(frozen=True)
class Entry:
    student: Member
    standing: Standing

    def waits(self, item: MarkedItem) -> bool:
        """It has work and no mark, or a file newer than its mark."""
        unmarked = bool(self.standing.attempts) and item.pk not in self.standing.marks
        return unmarked or item.pk in self.standing.outdated


@dataclass(frozen=True)
class Scope:
    """The part of the class that is being marked."""

    choice: str
    """`ALL`, `MINE`, or `SECTION` and a name."""
    own_sections: Collection[str]

    @classmethod
    def of(cls, assignment: Assignment, marker: Member, asked: str) -> "Scope":
        rows = assignment.section_markers.filter(marker=marker)
        own = sorted(rows.values_list("section", flat=True))
        if asked == ALL or asked.startswith(SECTION):
            return cls(asked, own)
        return cls(MINE if own else ALL, own)

    def holds(self, entry: Entry) -> bool:
        if self.choice == MINE:
            return entry.student.section in self.own_sections
        return self.choice in (ALL, SECTION + entry.student.section)


def entries(assignment: Assignment) -> list[Entry]:
    return [Entry(*each) for each in class_standings(assignment)]


def step(
    everyone: Sequence[Entry],
    scope: Scope,
    start: Member,
    *,
    back: bool,
    unmarked: MarkedItem | None,
) -> Entry | None:
    """The nearest student of the scope who is no partner, going round at the list's end."""
    ordered = list(everyone[::-1] if back else everyone)
    here = next((n for n, each in enumerate(ordered) if each.student.pk == start.pk), None)
    onward = ordered if here is None else ordered[here + 1 :] + ordered[:here]
    partners = set() if here is None else {x.student_id for x in ordered[here].standing.group}
    others = (each for each in onward if each.student.pk not in partners)
    wanted = (each for each in others if unmarked is None or each.waits(unmarked))
    return next(filter(scope.holds, wanted), None)
