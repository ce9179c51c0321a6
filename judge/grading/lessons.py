"""What to teach next: a class's faults, ranked by the points that they cost it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from judge.core.messages import Message
from judge.core.terms import CaseVerdict, RuleVerdict
from judge.core.text import near_miss_label
from judge.grading.insights import SolverFault
from judge.problems.model import ANSWERS, SPEED, Task


@dataclass(frozen=True)
class Lesson:
    """One fault, in whichever tasks it shows."""

    name: str
    students: int
    points: float
    """What it cost each of those students, on average."""
    tasks: tuple[str, ...]
    causes: tuple[tuple[Message, int], ...]
    """Near misses with their numbers of students, the commonest first."""

    @property
    def label(self) -> Message:
        return SolverFault("", self.name).label

    @property
    def advice(self) -> Message:
        return Message(f"insights.teach_{self.name.partition(':')[0]}")


@dataclass(frozen=True)
class Lessons:
    ranked: tuple[Lesson, ...]
    students: int
    unproven: int
    """Students with a rule that working code left unproven. That is to review, not to teach."""
    estimated: bool
    """Some faults were stored without their cost, and count with the most that they can cost."""


def lessons(by_student: Iterable[Iterable[SolverFault]], tasks: Sequence[Task]) -> Lessons:
    students = [list(faults) for faults in by_student]
    seen: dict[str, list[tuple[int, SolverFault]]] = defaultdict(list)
    unproven = set()
    for student, faults in enumerate(students):
        for fault in faults:
            if not fault.name.endswith(RuleVerdict.UNPROVEN):
                seen[fault.name].append((student, fault))
            elif fault.lost != 0:
                unproven.add(student)
    ranked = sorted(
        (_lesson(name, found, tasks) for name, found in seen.items()),
        key=lambda lesson: (-lesson.points * lesson.students, -lesson.students, lesson.name),
    )
    estimated = any(fault.lost is None for found in seen.values() for _, fault in found)
    return Lessons(tuple(ranked), len(students), len(unproven), estimated)


def _lesson(name: str, found: Sequence[tuple[int, SolverFault]], tasks: Sequence[Task]) -> Lesson:
    students = len({student for student, _ in found})
    lost = sum(_at_stake(f, tasks) if f.lost is None else f.lost for _, f in found)
    causes = Counter(cause for cause, _ in sorted({(f.cause, s) for s, f in found if f.cause}))
    places = {task.name: place for place, task in enumerate(tasks)}
    names = sorted({fault.task for _, fault in found}, key=lambda n: (places.get(n, -1), n))
    labelled = tuple((near_miss_label(cause), count) for cause, count in causes.most_common())
    return Lesson(name, students, lost / students, tuple(names), labelled)


def _at_stake(fault: SolverFault, tasks: Sequence[Task]) -> float:
    task = next((task for task in tasks if task.name == fault.task), None)
    if task is None:
        return 0
    if fault.name == CaseVerdict.LOAD_ERROR:
        return task.points
    rule = fault.name.rpartition(":")[0]
    return task.points_by_part.get(rule or (SPEED if fault.name == "slow" else ANSWERS), 0)
