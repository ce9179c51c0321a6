"""Finds each place where a task lost points, and which of those places share a cause."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from judge.audit.findings import RuleFinding
from judge.core.messages import NO_MESSAGE, Message, code_of
from judge.core.terms import CaseVerdict, Rule, RuleVerdict, Step
from judge.grading.result import CaseResult, Part, Speed, TaskResult
from judge.grading.review import solver_failed

# Orderings are computed from what inference leaves, so inference is mended first.
_RULE_ORDER = (
    Rule.BACKTRACKING, Rule.FIXED_ORDER, Rule.FORWARD_CHECKING, Rule.AC3,
    Rule.MRV, Rule.DEGREE, Rule.LCV,
)  # fmt: skip
_WRONG_ON_PROBE = ("audit.gives_up", "audit.wrong_on_probe")


@dataclass(frozen=True)
class Symptom:
    """One place where points were lost: a case, a rule, the budget or else the speed of a task."""

    task: TaskResult
    message: Message
    hint: Message = NO_MESSAGE
    case: CaseResult | None = None
    rule: Rule | None = None
    over_budget: bool = False

    @property
    def finding(self) -> RuleFinding | None:
        return self.task.rules[self.rule] if self.rule else None

    @property
    def place(self) -> tuple[str, int] | None:
        """The student's file and line that is most to the point."""
        if self.case and self.case.crash and self.case.crash.frames:
            frame = self.case.crash.frames[-1]
            return frame.file, frame.line
        example = self.finding.counterexample if self.finding else None
        return (example.file, example.line) if example and example.line else None

    @property
    def points(self) -> float:
        """Its share of what the task lost. No point belongs to two symptoms."""
        task = self.task
        lost = {part.name: part.max_score - part.score for part in task.parts}
        if self.case:
            failed = sum(case.verdict is not CaseVerdict.ACCEPTED for case in task.cases)
            return lost.get("answers", 0.0) / failed
        if self.over_budget and not (task.not_run and task.not_run.speed):
            return 0.0
        return lost.get(self.rule or "speed", 0.0)

    @property
    def fails_beyond_cases(self) -> bool:
        """The solver is right on every case of the task, but not on an input of the judge's."""
        finding = self.finding
        if not (finding and all_cases_right(self.task)) or self.task.step:
            return False
        missed = finding.counterexample and finding.counterexample.solution
        return bool(missed) or code_of(finding.message) in (*_WRONG_ON_PROBE, "audit.crashed")


class Loss(NamedTuple):
    cause: Hashable
    """Equal for all losses that one change would mend."""
    symptom: Symptom
    direct: bool = True
    """It shows the cause, and does not merely follow from it."""


def losses(task: TaskResult) -> Iterator[Loss]:
    if not (task.cases or task.rules or task.speed or task.not_run):
        return  # Staff marked it, and their items may have any name.
    on_cases = list(_case_losses(task))
    if task.step and not task.not_run:
        yield from _step_losses(task, on_cases)
        return
    on_rules = list(_rule_losses(task, [loss for loss in on_cases if loss.direct]))
    found = [*on_cases, *on_rules]
    found += _speed_losses(task, on_cases, on_rules)
    moved = _blamed_on_search(on_cases, on_rules)
    for loss in found:
        yield Loss(moved[loss.cause], loss.symptom, direct=False) if loss.cause in moved else loss
    yield from _budget_losses(task)


def all_cases_right(task: TaskResult) -> bool:
    return all(case.verdict is CaseVerdict.ACCEPTED for case in task.cases)


def breakdowns(task: TaskResult) -> list[CaseVerdict]:
    """How a task's cases failed, if it never answered. Its other lost parts only follow."""
    if task.answered or task.score or task.not_run:
        return []
    if any(finding.verdict is RuleVerdict.VIOLATED for finding in task.rules.values()):
        return []
    verdicts = (case.verdict for case in task.cases if case.verdict is not CaseVerdict.SKIPPED)
    return list(dict.fromkeys(verdicts))


def part_reason(task: TaskResult, part: Part) -> Message:
    """Why a part has its points. "Until every answer is right" cannot stand beside "6 of 6"."""
    untimed = part.name == "speed" and not (task.speed or task.not_run)
    if untimed and task.cases and all_cases_right(task):
        return Message("summary.not_timed_other_input")
    return part.reason


def violation_title(rule: Rule, finding: RuleFinding) -> Message:
    example = finding.counterexample
    if rule is not Rule.BACKTRACKING or (example and example.step):
        return Message(f"summary.violated_{rule}")
    if _reached_solution(finding):
        return Message("summary.not_returned")
    gave_up = example and example.solution
    return Message("summary.gives_up" if gave_up else "summary.bad_backtracking")


def step_violation_title(step: Step, rule: Rule, finding: RuleFinding) -> Message:
    code = code_of(finding.message)
    if code == "steps.assigned" or (finding.counterexample and finding.counterexample.solution):
        return Message(f"steps.title_invalid_{step}")
    if step is Step.INFER:
        return Message(
            "steps.title_unreported" if code == "steps.unreported" else f"steps.title_{rule}"
        )
    return violation_title(rule, finding)


def _violation_cause(rule: Rule, finding: RuleFinding) -> Hashable:
    return violation_title(rule, finding), finding.diagnosis and finding.diagnosis.name


def _step_losses(task: TaskResult, on_cases: list[Loss]) -> Iterator[Loss]:
    """An invalid answer is one cause for all that it costs. A rule's picture shows it best."""
    on_rules = []
    for rule in sorted(task.rules, key=_RULE_ORDER.index):
        finding = task.rules[rule]
        symptom = Symptom(task, finding.message, finding.hint, rule=rule)
        if task.step and finding.verdict is RuleVerdict.VIOLATED:
            # A whole search that calls this function makes the same near miss.
            near_miss = finding.diagnosis and _violation_cause(rule, finding)
            on_rules.append(Loss(near_miss or (task.name, finding.hint), symptom))
        elif finding.verdict is RuleVerdict.UNPROVEN and on_cases:
            on_rules.append(Loss(on_cases[0].cause, symptom, direct=False))
        elif finding.verdict is RuleVerdict.UNPROVEN:
            on_rules.append(Loss(("unproven", finding.message), symptom))
    for loss in on_cases:
        same = [each for each in on_rules if each.symptom.message == loss.symptom.message]
        yield Loss(same[0].cause, loss.symptom, direct=False) if same else loss
    yield from on_rules


def _reached_solution(finding: RuleFinding | None) -> bool:
    """Its counterexample is a search that assigned every variable, and did not return that."""
    example = finding.counterexample if finding else None
    if not (example and example.solution):
        return False
    return len(example.path) == len(example.solution)


def _blamed_on_search(on_cases: list[Loss], on_rules: list[Loss]) -> dict[Hashable, Hashable]:
    """Wrong answers follow from a search that is seen to lose a solution, or to keep a clash."""
    broken = next((loss for loss in on_rules if loss.symptom.rule is Rule.BACKTRACKING), None)
    finding = broken.symptom.finding if broken and broken.direct else None
    example = finding.counterexample if finding else None
    if not (broken and example):
        return {}

    def explains(case: CaseResult) -> bool:
        if _is_withheld(case):
            return True
        return case.lacks_solution if example.solution else bool(example.step and case.marked)

    return {
        loss.cause: broken.cause
        for loss in _with_verdict(on_cases, CaseVerdict.WRONG_ANSWER)
        if (case := loss.symptom.case) and explains(case) and not _joins_another(loss)
    }


def _joins_another(loss: Loss) -> bool:
    """A withheld case that was put with a public one, and so says nothing of their cause."""
    return _is_withheld(loss.symptom.case) and loss.cause != ("hidden", CaseVerdict.WRONG_ANSWER)


def _case_losses(task: TaskResult) -> Iterator[Loss]:
    not_run = task.not_run.cases if task.not_run else ()
    failed = [
        case
        for case in task.cases
        if case.verdict is not CaseVerdict.ACCEPTED and case.name not in not_run
    ]
    causes: dict[CaseVerdict, Hashable] = {}
    for case in sorted(failed, key=lambda case: (case.verdict is CaseVerdict.SKIPPED, case.hidden)):
        said = case.crash or case
        symptom = Symptom(task, said.message, case.hint or said.hint, case)
        if case.verdict is CaseVerdict.SKIPPED and causes:
            cause = causes.get(CaseVerdict.TIME_LIMIT, next(iter(causes.values())))
            yield Loss(cause, symptom, direct=False)
        elif _is_withheld(case):
            cause = causes.setdefault(case.verdict, ("hidden", case.verdict))
            message, hint = Message("summary.hidden_case"), Message("summary.hidden_case_hint")
            yield Loss(cause, replace(symptom, message=message, hint=hint))
        else:
            cause = case.verdict, _shared_by_one_cause(case.verdict, symptom)
            causes.setdefault(case.verdict, cause)
            yield Loss(cause, symptom)


def _is_withheld(case: CaseResult | None) -> bool:
    """A hidden case in a student's copy."""
    return case is not None and case.hidden and not (case.crash or case).message


def _shared_by_one_cause(verdict: CaseVerdict, symptom: Symptom) -> Hashable:
    """What two failures with this verdict have in common if they have one cause."""
    match verdict:
        case CaseVerdict.LOAD_ERROR:
            return symptom.message
        case CaseVerdict.RUNTIME_ERROR:
            # One faulty line raises KeyError: 'WA' on one map and KeyError: 'A' on the next.
            return symptom.hint or symptom.place or symptom.message
        case CaseVerdict.WRONG_ANSWER:
            return symptom.hint
        case _:
            return None


def _rule_losses(task: TaskResult, on_cases: list[Loss]) -> Iterator[Loss]:
    """A rule that is unproven because the solver broke down is no cause of its own."""
    if task.not_run and task.not_run.rules:
        return
    told = [loss for loss in on_cases if not _is_withheld(loss.symptom.case)]
    crashes = _with_verdict(told, CaseVerdict.RUNTIME_ERROR)
    wrong_answers = _with_verdict(told, CaseVerdict.WRONG_ANSWER)
    backtracking: Hashable = None
    for rule in sorted(task.rules, key=_RULE_ORDER.index):
        finding = task.rules[rule]
        symptom = Symptom(task, finding.message, finding.hint, rule=rule)
        if finding.verdict is RuleVerdict.VIOLATED:
            cause = _violation_cause(rule, finding)
            backtracking = cause if rule is Rule.BACKTRACKING else backtracking
            yield Loss(cause, symptom)
        elif finding.verdict is RuleVerdict.UNPROVEN:
            blamed = [loss for loss in told if finding.hint and loss.symptom.hint == finding.hint]
            blamed += told if not task.answered else crashes if solver_failed(finding) else []
            wrong_on_probe = code_of(finding.message) in _WRONG_ON_PROBE
            blamed += wrong_answers if wrong_on_probe else []
            if backtracking and wrong_on_probe:
                yield Loss(backtracking, symptom, direct=False)
            elif blamed:
                yield Loss(blamed[0].cause, symptom, direct=False)
            else:
                yield Loss(("unproven", finding.hint or finding.message), symptom)


def _with_verdict(on_cases: list[Loss], verdict: CaseVerdict) -> list[Loss]:
    return [loss for loss in on_cases if loss.symptom.case and loss.symptom.case.verdict is verdict]


def _speed_losses(task: TaskResult, on_cases: list[Loss], on_rules: list[Loss]) -> Iterator[Loss]:
    part, speed = next((part for part in task.parts if part.name == "speed"), None), task.speed
    if not part or part.score >= part.max_score or (task.not_run and task.not_run.speed):
        return
    if speed is None:
        symptom = Symptom(task, part_reason(task, part), Message("summary.hidden_case_hint"))
        if blamed := on_cases or on_rules:
            yield Loss(blamed[0].cause, symptom, direct=False)
        elif all_cases_right(task):
            yield Loss("not timed", symptom)
        return
    no_search = [loss for loss in on_rules if loss.symptom.rule is Rule.BACKTRACKING]
    if not speed.doubt:
        code = "summary.took_at_least" if speed.stopped else "summary.took"
        message = Message(code, ratio=speed.ratio, full=speed.full)
        yield Loss("slow", Symptom(task, message, _speed_hint(speed)))
    elif no_search and not speed.failed:
        yield Loss(no_search[0].cause, Symptom(task, speed.doubt), direct=False)
    else:
        yield Loss(("not counted", speed.doubt), Symptom(task, speed.doubt))


def _speed_hint(speed: Speed) -> Message:
    """Whether the time goes into too many steps or into each step."""
    if speed.stopped or not (speed.nodes and speed.reference_nodes):
        return Message("summary.slow_hint")
    larger = (speed.nodes / speed.reference_nodes) ** 2 > speed.ratio
    code = "summary.slow_hint_tries" if larger else "summary.slow_hint_steps"
    return Message(code, tries=speed.nodes, reference=speed.reference_nodes)


def _budget_losses(task: TaskResult) -> Iterator[Loss]:
    """What a busy machine left undone is not the student's to fix."""
    not_run = task.not_run
    if not_run is None or not_run.machine_busy:
        return
    yield Loss("budget", Symptom(task, not_run.message, not_run.hint, over_budget=True))
    for case in task.cases:
        if case.name in not_run.cases:
            yield Loss("budget", Symptom(task, case.message, case=case), direct=False)
    for rule, finding in task.rules.items() if not_run.rules else ():
        yield Loss("budget", Symptom(task, finding.message, rule=rule), direct=False)
