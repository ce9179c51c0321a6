"""Turns verdicts into points, and says how."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from judge.audit.findings import RuleFinding
from judge.core.terms import CaseVerdict, Rule, RuleVerdict
from judge.grading.result import CaseResult, Part, Result, Speed, TaskResult
from judge.problems.expected import solve
from judge.problems.model import ANSWERS, SPEED, Task

_NOT_A_SEARCH = "Staff found that this is not a backtracking search."


def score_task(
    task: Task,
    cases: tuple[CaseResult, ...],
    rules: Mapping[Rule, RuleFinding],
    speed: Speed | None,
) -> TaskResult:
    points = task.points_by_part
    parts = [_answers_part(cases, points[ANSWERS])]
    parts += [_rule_part(rule, rules[rule], points[rule]) for rule in task.requires]
    if task.speed:
        parts.append(_speed_part(speed, points[SPEED]))
    score, max_score = total(parts), round(task.points, 2)
    return TaskResult(
        task.name, score, max_score, cases, rules, speed, task.entry, task.goal, tuple(parts)
    )


def override_rule(
    result: Result, task_name: str, rule: Rule, verdict: RuleVerdict, reason: str
) -> Result:
    """The result with one verdict set by a person. KeyError if the task lacks that rule."""
    tasks = {task.name: task for task in result.tasks}
    task = tasks[task_name]
    found = task.rules[rule]
    message = f"Set to {verdict} by staff: {reason}"
    finding = replace(found, verdict=verdict, message=message)
    if verdict is RuleVerdict.USED:
        finding = RuleFinding(verdict, found.chances, found.violations, message)
    rules = {**task.rules, rule: finding}
    speed = task.speed and _speed_after(task.speed, task.rules, rules)
    points = {part.name: part.max_score for part in task.parts}
    changed = {str(rule): _rule_part(rule, finding, points[rule])}
    if speed:
        changed[SPEED] = _speed_part(speed, points[SPEED])
    parts = tuple(changed.get(part.name, part) for part in task.parts)
    tasks[task_name] = replace(task, rules=rules, speed=speed, parts=parts, score=total(parts))
    return replace(result, tasks=tuple(tasks.values()), score=total(list(tasks.values())))


def _speed_after(
    speed: Speed, before: Mapping[Rule, RuleFinding], after: Mapping[Rule, RuleFinding]
) -> Speed:
    """Speed points wait on a real search, so they follow a person's word on that."""
    was, now = (_search_is_shown(rules) for rules in (before, after))
    if now and not was and not speed.failed:
        return replace(speed, doubt="")
    if was and not now and Rule.BACKTRACKING in after:
        return replace(speed, doubt=speed.doubt or _NOT_A_SEARCH)
    return speed


def _search_is_shown(rules: Mapping[Rule, RuleFinding]) -> bool:
    if Rule.BACKTRACKING in rules:
        return rules[Rule.BACKTRACKING].verdict is RuleVerdict.USED
    return all(finding.verdict is not RuleVerdict.UNPROVEN for finding in rules.values())


def _answers_part(cases: Sequence[CaseResult], points: float) -> Part:
    right = [case for case in cases if case.verdict is CaseVerdict.ACCEPTED]
    reason = f"{len(right)} of {len(cases)} cases right"
    # Otherwise `return None` alone would earn the share of every unsolvable case.
    if right and not any(case.shown for case in right) and any(map(_is_solvable, cases)):
        reason += ", but 'no solution' counts only once a solvable case is solved"
        return Part(ANSWERS, 0.0, points, reason)
    return Part(ANSWERS, round(points * len(right) / len(cases), 2), points, reason)


def _is_solvable(case: CaseResult) -> bool:
    return case.instance is not None and solve(case.instance) is not None


def _rule_part(rule: Rule, finding: RuleFinding, points: float) -> Part:
    earned = points if finding.verdict is RuleVerdict.USED else 0.0
    return Part(str(rule), earned, points, str(finding.verdict))


def _speed_part(speed: Speed | None, points: float) -> Part:
    if speed is None:
        return Part(SPEED, 0.0, points, "not timed until every answer is right")
    if speed.doubt:
        return Part(SPEED, 0.0, points, speed.doubt)
    time = f"{'at least ' * speed.stopped}{speed.ratio:.3g} times the reference's time"
    if not speed.stopped and speed.ratio <= speed.full:
        return Part(SPEED, points, points, f"{time}; up to {speed.full:g} earns all")
    if not speed.stopped and speed.ratio <= speed.half:
        bands = f"up to {speed.full:g} earns all, up to {speed.half:g} half"
        return Part(SPEED, round(points / 2, 2), points, f"{time}; {bands}")
    return Part(SPEED, 0.0, points, f"{time}; over {speed.half:g} earns nothing")


def total(scored: Sequence[Part] | Sequence[TaskResult]) -> float:
    return round(sum(item.score for item in scored), 2)
