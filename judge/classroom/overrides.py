"""What staff decide by hand, in overrides.csv: rules, hand-marked items and adjustments."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace

from judge.classroom.students import Student
from judge.core.errors import ProblemError
from judge.core.terms import CaseVerdict, Goal, Rule, RuleVerdict
from judge.files.sheets import Row, heading, parse_number, read_sheet, write_sheet
from judge.grading.result import Part, Result, TaskResult
from judge.grading.scoring import override_rule
from judge.problems.model import Problem
from judge.reports.text import listing, points

_COLUMNS: Mapping[str, Sequence[str]] = {
    "student": (),
    "task": (),
    "item": ("rule",),
    "value": ("verdict", "points"),
    "reason": ("comment",),
    "checksum": (),
}
_EVERYONE = "*"
_ADJUSTMENT = "adjustment"
_BY_HAND = "marked by staff"
_RULES = {heading(rule): rule for rule in Rule}


@dataclass(frozen=True)
class Override:
    row: int
    task: str
    item: str
    value: RuleVerdict | float
    reason: str
    checksum: str
    """If given, the decision holds for that submission only."""


@dataclass(frozen=True)
class Unsettled:
    task: str
    item: str


@dataclass(frozen=True)
class Settled:
    result: Result
    unsettled: tuple[Unsettled, ...]
    applied: int
    outdated_rows: tuple[int, ...]


@dataclass(frozen=True)
class Overrides:
    items: Mapping[str, float] = field(default_factory=dict)
    """What everyone has marked by hand, and out of how many points."""
    by_student: Mapping[str, Sequence[Override]] = field(default_factory=dict)

    def apply(self, student: str, checksum: str, result: Result) -> Settled:
        given = self.by_student.get(student, ())
        valid = [each for each in given if each.checksum in ("", checksum)]
        marks: dict[str, tuple[float, str]] = {}
        adjustments = []
        for each in valid:
            if isinstance(each.value, RuleVerdict):
                reason = each.reason or "Settled by staff."
                result = override_rule(result, each.task, Rule(each.item), each.value, reason)
            elif each.item == _ADJUSTMENT:
                adjustments.append(Part(_ADJUSTMENT, each.value, 0, each.reason))
            else:
                marks[each.item] = each.value, each.reason
        parts = [
            Part(item, marks[item][0], most, marks[item][1])
            if item in marks
            else Part(item, 0, most, "Not marked yet.")
            for item, most in self.items.items()
        ]
        unsettled = [*_unproven(result), *(Unsettled("", i) for i in self.items if i not in marks)]
        current = {(each.task, each.item) for each in valid}
        outdated = tuple(each.row for each in given if (each.task, each.item) not in current)
        result = _with_parts(result, [*parts, *adjustments])
        return Settled(result, tuple(unsettled), len(valid), outdated)


def _unproven(result: Result) -> list[Unsettled]:
    """Code that does not load shows no search, so there is nothing in it for a person to judge."""
    return [
        Unsettled(task.name, rule)
        for task in result.tasks
        if not all(c.verdict in (CaseVerdict.LOAD_ERROR, CaseVerdict.SKIPPED) for c in task.cases)
        for rule, finding in task.rules.items()
        if finding.verdict is RuleVerdict.UNPROVEN
    ]


def _with_parts(result: Result, parts: Sequence[Part]) -> Result:
    if not parts:
        return result
    score = round(max(-result.score, sum(part.score for part in parts)), 2) + 0.0
    most = round(sum(part.max_score for part in parts), 2)
    task = TaskResult(_BY_HAND, score, most, (), {}, None, _BY_HAND, Goal.ONE, tuple(parts))
    return replace(
        result,
        score=round(result.score + score, 2),
        max_score=round(result.max_score + most, 2),
        tasks=(*result.tasks, task),
    )


def blank_overrides(rows: Iterable[tuple[str, Unsettled, str]]) -> bytes:
    """A row to fill in for each student, open question and checksum."""
    body = [(student, *astuple(each), "", "", checksum) for student, each, checksum in rows]
    return write_sheet([tuple(_COLUMNS), *body])


def read_overrides(
    data: bytes, file: str, problem: Problem, students: Collection[Student]
) -> Overrides:
    """Every row that has a value, or a ProblemError that lists every row at fault."""
    if not data.strip():
        return Overrides()
    sheet = read_sheet(data, file, _COLUMNS, required=("student", "item", "value"))
    rows = sorted((r for r in sheet.rows if r["value"]), key=lambda r: r["student"] != _EVERYONE)
    names = _Names(students)
    items: dict[str, float] = {}
    by_student: dict[str, list[Override]] = defaultdict(list)
    flaws = []
    for row in rows:
        try:
            if row["student"] == _EVERYONE:
                items |= _declared(row, items)
            else:
                _add(by_student[names.find(row["student"])], _override(row, problem, items))
        except ValueError as error:
            flaws.append(sheet.flaw(row, str(error)))
    if flaws:
        raise ProblemError(sorted(flaws, key=lambda flaw: flaw.line or 0))
    return Overrides(items, dict(by_student))


class _Names:
    """A student as written in grades.csv; failing that, by whatever fits only one."""

    def __init__(self, students: Collection[Student]) -> None:
        self._exact = {student.name for student in students}
        self._loose: dict[str, set[str]] = defaultdict(set)
        for student in students:
            for alias in filter(None, (student.name, student.person, student.id)):
                self._loose[self._key(alias)].add(student.name)

    @staticmethod
    def _key(name: str) -> str:
        # A spreadsheet drops the zeros that a student number starts with.
        return " ".join(name.casefold().split()).lstrip("0")

    def find(self, name: str) -> str:
        found = [name] if name in self._exact else sorted(self._loose[self._key(name)])
        if len(found) == 1:
            return found[0]
        if re.fullmatch(r"\d[.,]\d+E\+\d+", name, re.IGNORECASE):
            raise ValueError(f"The spreadsheet rounded an id to {name}. Format the column as text.")
        fault = f"{name!r} fits {listing(found)}." if found else f"There is no student {name!r}."
        raise ValueError(f"{fault} Write the name as grades.csv has it.")


def _declared(row: Row, items: Mapping[str, float]) -> dict[str, float]:
    name = heading(row["item"])
    if not name or name in (*_RULES, _ADJUSTMENT, "answers", "speed"):
        raise ValueError(f"A row for * declares an item marked by hand, not {row['item']!r}.")
    if name in map(heading, items):
        raise ValueError(f"{row['item']!r} is declared twice. Remove one row.")
    most = round(parse_number(row["value"]), 2)
    if most <= 0:
        raise ValueError(f"Give the points that {row['item']!r} is out of: more than 0.")
    return {row["item"]: most}


def _override(row: Row, problem: Problem, items: Mapping[str, float]) -> Override:
    name = heading(row["item"])
    value: RuleVerdict | float
    if name in _RULES:
        item: str = _RULES[name]
        task = _task(row["task"], _RULES[name], problem)
        if heading(row["value"]) not in (RuleVerdict.USED, RuleVerdict.VIOLATED):
            raise ValueError(f"A rule is settled as used or violated, not {row['value']!r}.")
        value = RuleVerdict(heading(row["value"]))
    else:
        task = ""
        item = {heading(each): each for each in (*items, _ADJUSTMENT)}.get(name, "")
        if not item:
            raise ValueError(
                f"{row['item']!r} is not a rule, '{_ADJUSTMENT}' or an item marked by hand. "
                "Declare an item in a row whose student is * and whose value is its full marks."
            )
        value = round(parse_number(row["value"]), 2)
        if item in items and not 0 <= value <= items[item]:
            raise ValueError(f"{item!r} takes 0 to {points(items[item])} points, not {value:g}.")
    return Override(row.number, task, item, value, row["reason"], row["checksum"].lower())


def _task(given: str, rule: Rule, problem: Problem) -> str:
    requiring = [task.name for task in problem.tasks if rule in task.requires]
    loosely = [name for name in requiring if heading(given) in ("", heading(name))]
    found = [given] if given in requiring else loosely
    if len(found) == 1:
        return found[0]
    if not requiring:
        raise ValueError(f"No task of this problem requires {rule}.")
    raise ValueError(f"Name a task that requires {rule}: {', '.join(requiring)}.")


def _add(earlier: list[Override], new: Override) -> None:
    for old in earlier:
        overlap = old.checksum == new.checksum or not (old.checksum and new.checksum)
        if overlap and (old.task, old.item) == (new.task, new.item):
            raise ValueError(f"Row {old.row} gives {new.item!r} for this student too. Keep one.")
    earlier.append(new)
