"""Applies the decisions of staff to a result, and lists what they have not decided yet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from judge.core.messages import Message
from judge.core.terms import Goal, Rule, RuleVerdict
from judge.grading.result import Part, Result, TaskResult
from judge.grading.review import ReviewKind, review_reasons
from judge.grading.scoring import confirm_score, override_rule, override_speed
from judge.problems.model import SPEED

ADJUSTMENT = "adjustment"
_STAFF_TASK = "marked by staff"


@dataclass(frozen=True)
class SpeedDecision:
    counts: bool


@dataclass(frozen=True)
class ScoreDecision:
    """On a hand-in that the judge could not read, or could not finish grading."""

    points: float | None
    """For the whole program, in place of the judge's score. None keeps that score."""


@dataclass(frozen=True)
class Override:
    row: int
    task: str
    item: str
    value: RuleVerdict | SpeedDecision | ScoreDecision | float
    """A number is an adjustment, or the mark for an item that is marked by hand."""
    reason: str
    checksum: str
    """If given, the decision holds for that submission only."""


@dataclass(frozen=True)
class Unsettled:
    """A question for staff, as the `task` and `item` of the row that answers it."""

    task: str
    item: str
    about_code: bool = True
    """The answer holds for this upload only. A mark for a report outlives a new one."""


@dataclass(frozen=True)
class OverriddenResult:
    result: Result
    unsettled: tuple[Unsettled, ...]
    applied: int
    not_applied: tuple[Message, ...]
    """Why, for each of the student's rows that had no effect."""


@dataclass(frozen=True)
class Overrides:
    items: Mapping[str, float] = field(default_factory=dict)
    """What everyone has marked by hand, and out of how many points."""
    by_student: Mapping[str, Sequence[Override]] = field(default_factory=dict)
    file: str = "overrides.csv"
    notes: tuple[Message, ...] = ()
    """How the file was read."""

    def apply(self, student: str, checksum: str, result: Result) -> OverriddenResult:
        given = self.by_student.get(student, ())
        current = [each for each in given if each.checksum in ("", checksum)]
        renewed = {(each.task, each.item) for each in current}
        skipped = {
            each.row: "overrides.code_changed"
            for each in given
            if (each.task, each.item) not in renewed
        }
        skipped |= {each.row: code for each in current if (code := _obstacle(each, result))}
        applied = [each for each in current if each.row not in skipped]

        for each in applied:
            reason = each.reason or Message("overrides.no_reason")
            if isinstance(each.value, RuleVerdict):
                result = override_rule(result, each.task, Rule(each.item), each.value, reason)
            elif isinstance(each.value, SpeedDecision):
                result = override_speed(result, each.task, each.value.counts, reason)
        decided = {each.item for each in applied if isinstance(each.value, ScoreDecision)}
        questions = [each for each in _questions(result) if each.task or each.item not in decided]
        if decided and all(each.task for each in questions):
            result = confirm_score(result)
        marks = {each.item for each in applied if isinstance(each.value, float)}
        questions += [Unsettled("", i, about_code=False) for i in self.items if i not in marks]

        result = _with_staff_task(result, self._parts(applied, result.score))
        not_applied = tuple(
            Message(code, row=row, file=self.file, student=student)
            for row, code in sorted(skipped.items())
        )
        return OverriddenResult(result, tuple(questions), len(applied), not_applied)

    def _parts(self, applied: Sequence[Override], score: float) -> list[Part]:
        unmarked = Message("overrides.not_marked")
        parts = {item: Part(item, 0, most, unmarked) for item, most in self.items.items()}
        corrections = []
        for each in applied:
            reason = Message.verbatim(each.reason)
            if isinstance(each.value, float):
                parts[each.item] = Part(each.item, each.value, self.items.get(each.item, 0), reason)
            elif isinstance(each.value, ScoreDecision) and each.value.points is not None:
                points = each.value.points
                why = Message("overrides.score_set", points=points, reason=reason)
                corrections = [Part(ADJUSTMENT, round(points - score, 2), 0, why)]
        return [*corrections, *parts.values()]


def _questions(result: Result) -> list[Unsettled]:
    questions = []
    for reason in review_reasons(result):
        if reason.rule:
            questions.append(Unsettled(reason.task, reason.rule))
        elif reason.kind is ReviewKind.SPEED_WITHHELD:
            questions.append(Unsettled(reason.task, SPEED))
        else:
            questions.append(Unsettled("", reason.kind))
    return list(dict.fromkeys(questions))


def _obstacle(override: Override, result: Result) -> str:
    """The code of the message that says why the row cannot apply to this result, if it cannot."""
    if isinstance(override.value, SpeedDecision):
        speed = next(task.speed for task in result.tasks if task.name == override.task)
        return "overrides.not_timed" if speed is None or speed.failed else ""
    if isinstance(override.value, ScoreDecision):
        is_open = Unsettled("", override.item) in _questions(result)
        return "" if is_open else "overrides.graded_in_full"
    return ""


def _with_staff_task(result: Result, parts: Sequence[Part]) -> Result:
    if not parts:
        return result
    # Adding 0.0 turns -0.0 into 0.0.
    score = round(max(-result.score, sum(part.score for part in parts)), 2) + 0.0
    most = round(sum(part.max_score for part in parts), 2)
    task = TaskResult(_STAFF_TASK, score, most, (), {}, None, _STAFF_TASK, Goal.ONE, tuple(parts))
    return replace(
        result,
        score=round(result.score + score, 2),
        max_score=round(result.max_score + most, 2),
        tasks=(*result.tasks, task),
    )
