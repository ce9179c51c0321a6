"""Every student's grade in every assignment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from judge.core.messages import Message
from judge.course.grades.standings import Standing, Standings
from judge.course.models import Assignment, Course, Member, Role, Submission
from judge.course.reviewing.review_queue import open_requests


@dataclass(frozen=True)
class Cell:
    standing: Standing
    unsettled: Sequence[Message]
    """Why the grade may still change."""


@dataclass(frozen=True)
class Line:
    student: Member
    cells: Sequence[Cell]

    @property
    def total(self) -> float | None:
        totals = [cell.standing.total for cell in self.cells if cell.standing.total is not None]
        return round(sum(totals), 2) if totals else None


def assignments_of(course: Course) -> QuerySet[Assignment]:
    found = course.assignments.select_related("version").prefetch_related("items")
    return found.order_by("due_at", "id")


def out_of(assignment: Assignment) -> float:
    automatic = assignment.version.max_score if assignment.version else 0
    return round(automatic + sum(item.points for item in assignment.items.all()), 2)


class Gradebook:
    def __init__(self, course: Course, students: Sequence[Member]) -> None:
        self._students = students
        work = Submission.objects.filter(assignment=OuterRef("pk"), student__role=Role.STUDENT)
        self.assignments = list(assignments_of(course).filter(Q(published=True) | Exists(work)))
        self._standings = Standings(self.assignments, students)
        self._asked = open_requests(self.assignments)
        self._items = {each.pk: list(each.items.all()) for each in self.assignments}

    def lines(self) -> list[Line]:
        return [Line(s, [self._cell(each, s) for each in self.assignments]) for s in self._students]

    def _cell(self, assignment: Assignment, student: Member) -> Cell:
        standing = self._standings.of(assignment, student)
        counted, version = standing.counted, assignment.version
        notes = {
            Message("grades.no_result_yet"): standing.pending,
            Message("grades.awaits_decision"): standing.undecided,
            Message("grades.review_requested"): any(
                each.id in self._asked for each in standing.attempts
            ),
            Message("marking.not_released"): standing.marks_held and standing.marks,
            Message("grades.other_total"): (
                counted and version and counted.max_score not in (None, version.max_score)
            ),
        }
        for item in self._items[assignment.pk]:
            unmarked = bool(standing.attempts) and item.pk not in standing.marks
            notes[Message("grades.item_unmarked", name=item.name)] = unmarked
            notes[Message("grades.item_changed", name=item.name)] = item.pk in standing.outdated
        return Cell(standing, [note for note, holds in notes.items() if holds])

    def table(self) -> Iterator[list[str | float | None]]:
        """For export. An empty cell is no grade, which is not a zero."""
        header: list[str | float | None] = ["username", "name", "student id", "section"]
        for each in self.assignments:
            header.append(each.title)
            header += [f"{each.title}: {item.name}" for item in self._items[each.pk]]
            header.append(f"{each.title}: days late")
            if each.has_groups:
                header += [f"{each.title}: group", f"{each.title}: adjustment"]
        yield [*header, "total", "unsettled"]
        for line in self.lines():
            student, notes = line.student, []
            row: list[str | float | None]
            row = [student.user.username, student.name, student.student_id, student.section]
            for each, cell in zip(self.assignments, line.cells, strict=True):
                row.append(cell.standing.total)
                row += [cell.standing.marks.get(item.pk) for item in self._items[each.pk]]
                row.append(cell.standing.counted.days_late if cell.standing.counted else None)
                if each.has_groups:
                    usernames = (place.student.user.username for place in cell.standing.group)
                    row += [" ".join(sorted(usernames)), cell.standing.adjustment or None]
                notes += [f"{each.title}: {note}" for note in cell.unsettled]
            yield [*row, line.total, ". ".join(notes)]
