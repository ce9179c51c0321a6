"""Turns verdicts into points and says how, and applies the decisions of staff to a result."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from judge.audit.findings import RuleFinding
from judge.core.messages import NO_MESSAGE, Message
from judge.core.terms import CaseVerdict, Rule, RuleVerdict
from judge.grading.result import CaseResult, NotRun, Part, Result, Speed, TaskResult
from judge.kinds.expected import solve
from judge.problems.model import ANSWERS, SPEED, Task


def score_task(
    task: Task,
    cases: tuple[CaseResult, ...],
    rules: Mapping[Rule, RuleFinding],
    speed: Speed | None,
    not_run: NotRun | None = None,
) -> TaskResult:
    points = task.points_by_part
    parts = [(_calls_part if task.step else _answers_part)(cases, points[ANSWERS])]
    parts += [_rule_part(rule, rules[rule], points[rule]) for rule in task.requires]
    if not_run and not_run.speed:
        parts.append(Part(SPEED, 0.0, points[SPEED], Message("scoring.no_time_for_timing")))
    elif task.speed:
        parts.append(_speed_part(speed, points[SPEED]))
    score, max_score = total(parts), round(task.points, 2)
    return TaskResult(
        task.name,
        score,
        max_score,
        cases,
        rules,
        speed,
        task.entry,
        task.goal,
        tuple(parts),
        not_run=not_run,
        step=task.step,
        tests=task.tests.path if task.tests else "",
    )


def override_rule(
    result: Result, task_name: str, rule: Rule, verdict: RuleVerdict, reason: str
) -> Result:
    """The result with one verdict set by a person. KeyError if the task lacks that rule."""
    task = _task_named(result, task_name)
    found = task.rules[rule]
    message = Message("scoring.rule_set_by_staff", verdict=_verdict_name(verdict), reason=reason)
    finding = replace(found, verdict=verdict, message=message)
    if verdict is RuleVerdict.USED:
        finding = RuleFinding(verdict, found.chances, found.violations, message)
    rules = {**task.rules, rule: finding}
    speed = task.speed and _speed_after(task.speed, task.rules, rules)
    return _rescored(result, replace(task, rules=rules, speed=speed))


def override_speed(result: Result, task_name: str, counts: bool, reason: str) -> Result:
    """The result with a person's word on whether a task's measured time counts.

    A time that counts earns what its band gives, and no override of a rule changes that.
    KeyError if the task has no time to count: it was not timed, or a timed run failed.
    """
    task = _task_named(result, task_name)
    if task.speed is None or task.speed.failed:
        raise KeyError(SPEED)
    code = "scoring.speed_counted_by_staff" if counts else "scoring.speed_refused_by_staff"
    decision = Message(code, reason=reason)
    speed = replace(task.speed, doubt=NO_MESSAGE if counts else decision, staff_decision=decision)
    return _rescored(result, replace(task, speed=speed))


def confirm_score(result: Result) -> Result:
    """The result once a person has dealt with unreadable files and unfinished tasks."""
    tasks = tuple(replace(task, interrupted=False, course_fault=None) for task in result.tasks)
    return replace(result, tasks=tasks, notes=(*result.unreadable, *result.notes), unreadable=())


def search_is_shown(rules: Mapping[Rule, RuleFinding]) -> bool:
    """Whether these verdicts leave no question that the solver makes a backtracking search."""
    if Rule.BACKTRACKING in rules:
        return rules[Rule.BACKTRACKING].verdict is RuleVerdict.USED
    return all(finding.verdict is not RuleVerdict.UNPROVEN for finding in rules.values())


def speed_share(speed: Speed) -> float:
    """The share of the speed points that this time earns, if it counts."""
    if speed.stopped or speed.ratio > speed.half:
        return 0.0
    return 1.0 if speed.ratio <= speed.full else 0.5


def total(scored: Sequence[Part] | Sequence[TaskResult]) -> float:
    return round(sum(item.score for item in scored), 2)


def _task_named(result: Result, name: str) -> TaskResult:
    return {task.name: task for task in result.tasks}[name]


def _rescored(result: Result, task: TaskResult) -> Result:
    """The result with this task, whose points follow its verdicts and speed again."""
    points = {part.name: part.max_score for part in task.parts}
    new = {str(rule): _rule_part(rule, found, points[rule]) for rule, found in task.rules.items()}
    if task.speed:
        new[SPEED] = _speed_part(task.speed, points[SPEED])
    parts = tuple(new.get(part.name, part) for part in task.parts)
    task = replace(task, parts=parts, score=total(parts))
    tasks = tuple(task if other.name == task.name else other for other in result.tasks)
    return replace(result, tasks=tasks, score=total(tasks))


def _speed_after(
    speed: Speed, before: Mapping[Rule, RuleFinding], after: Mapping[Rule, RuleFinding]
) -> Speed:
    """Speed points need a real search, so they follow a person's word on that."""
    was, now = search_is_shown(before), search_is_shown(after)
    if speed.staff_decision:
        return speed
    if now and not was and not speed.failed:
        return replace(speed, doubt=NO_MESSAGE)
    if was and not now and Rule.BACKTRACKING in after:
        return replace(speed, doubt=speed.doubt or Message("scoring.not_a_search"))
    return speed


def _answers_part(cases: Sequence[CaseResult], points: float) -> Part:
    right = [case for case in cases if case.verdict is CaseVerdict.ACCEPTED]
    # Otherwise `return None` alone would earn the share of every unsolvable case.
    if right and not any(case.shown for case in right) and any(map(_is_solvable, cases)):
        reason = Message("scoring.only_no_solution", right=len(right), count=len(cases))
        return Part(ANSWERS, 0.0, points, reason)
    reason = Message("scoring.cases_right", right=len(right), count=len(cases))
    return Part(ANSWERS, round(points * len(right) / len(cases), 2), points, reason)


def _calls_part(cases: Sequence[CaseResult], points: float) -> Part:
    """The answers of a step task, which has one case for all its calls."""
    outcomes = {CaseVerdict.ACCEPTED: "right", CaseVerdict.SKIPPED: "not_run"}
    outcome = outcomes.get(cases[0].verdict, "wrong")
    earned = points if outcome == "right" else 0.0
    return Part(ANSWERS, earned, points, Message(f"steps.answers_{outcome}"))


def _is_solvable(case: CaseResult) -> bool:
    return case.instance is not None and solve(case.instance) is not None


def _rule_part(rule: Rule, finding: RuleFinding, points: float) -> Part:
    earned = points if finding.verdict is RuleVerdict.USED else 0.0
    return Part(str(rule), earned, points, _verdict_name(finding.verdict))


def _verdict_name(verdict: RuleVerdict) -> Message:
    return Message(f"scoring.rule_{verdict}")


def _speed_part(speed: Speed | None, points: float) -> Part:
    if speed is None:
        return Part(SPEED, 0.0, points, Message("scoring.not_timed"))
    if speed.doubt:
        return Part(SPEED, 0.0, points, speed.doubt)
    share = speed_share(speed)
    band = "stopped" if speed.stopped else {1.0: "full", 0.5: "half", 0.0: "none"}[share]
    reason = Message(f"scoring.speed_{band}", ratio=speed.ratio, full=speed.full, half=speed.half)
    return Part(SPEED, round(points * share, 2), points, reason)
