"""Sorts all lost points into causes, so that each is told once and in a useful order."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

from judge.audit.findings import Advice, RuleFinding
from judge.core.terms import CaseVerdict, Rule, RuleVerdict
from judge.grading.result import CaseResult, Result, Speed, TaskResult
from judge.reports.text import listing


class Urgency(IntEnum):
    """Within a task, an earlier kind of fault often causes the later ones."""

    LOAD = 0
    CRASH = 1
    ANSWER = 2
    RULE = 3
    LIMIT = 4
    EVIDENCE = 5
    SPEED = 6


_CASE_FAULTS = {
    CaseVerdict.LOAD_ERROR: (Urgency.LOAD, "Your code could not be loaded"),
    CaseVerdict.RUNTIME_ERROR: (Urgency.CRASH, "Your solver crashed"),
    CaseVerdict.WRONG_ANSWER: (Urgency.ANSWER, "An answer is wrong"),
    CaseVerdict.TIME_LIMIT: (Urgency.LIMIT, "Your solver ran out of time"),
    CaseVerdict.MEMORY_LIMIT: (Urgency.LIMIT, "Your solver ran out of memory"),
    CaseVerdict.OUTPUT_LIMIT: (Urgency.LIMIT, "Your solver produced too much output"),
    CaseVerdict.SKIPPED: (Urgency.EVIDENCE, "A case was not run"),
}
_VIOLATIONS = {
    Rule.BACKTRACKING: "The search does not turn back at a clash",
    Rule.FIXED_ORDER: "Variables are not taken in the order given",
    Rule.MRV: "The choice of variable does not follow MRV",
    Rule.DEGREE: "Ties are not broken by degree",
    Rule.LCV: "Values are not tried in LCV order",
    Rule.FORWARD_CHECKING: "Forward checking misses a dead end",
    Rule.AC3: "Arc consistency is not maintained",
}
# Orderings are computed from what inference leaves, so inference is mended first.
_RULE_ORDER = (
    Rule.BACKTRACKING, Rule.FIXED_ORDER, Rule.FORWARD_CHECKING, Rule.AC3,
    Rule.MRV, Rule.DEGREE, Rule.LCV,
)  # fmt: skip
_NO_SEARCH = "The search does not backtrack correctly"
_HIDDEN = "This happened on a hidden case, so its input and output are not shown."
_HIDDEN_HINT = (
    "Try your solver on inputs of your own: larger ones, the smallest ones, "
    "and some that have no solution."
)


@dataclass(frozen=True)
class Symptom:
    """One place where points were lost: a case, a rule or, with neither, the speed of a task."""

    task: TaskResult
    message: str
    hint: str = ""
    case: CaseResult | None = None
    rule: Rule | None = None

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


@dataclass(frozen=True)
class Fix:
    """One cause of lost points."""

    title: str
    urgency: Urgency
    tasks: list[str]
    symptoms: tuple[Symptom, ...]
    """Where it shows, the clearest first."""
    consequences: tuple[Symptom, ...] = ()
    """What could not be judged because of it."""

    @property
    def message(self) -> str:
        return self.symptoms[0].message

    @property
    def hint(self) -> str:
        return self.symptoms[0].hint

    @property
    def diagnosis(self) -> str:
        finding = self.symptoms[0].finding
        return finding.diagnosis.message if finding and finding.diagnosis else ""

    @property
    def place(self) -> tuple[str, int] | None:
        return self.symptoms[0].place

    @property
    def cost(self) -> float | None:
        """The points that it loses, where the arithmetic ties them to this cause alone."""
        if self.symptoms[0].case:
            return None
        return sum(
            part.max_score - part.score
            for symptom in self.symptoms
            for part in symptom.task.parts
            if part.name == (symptom.rule or "speed")
        )

    @property
    def variants(self) -> list[Symptom]:
        """Further symptoms with evidence of their own: one for each task, and hidden cases."""
        first, *others = self.symptoms
        tasks, seen, variants = {first.task.name}, {_evidence(first), None}, []
        for symptom in others:
            hidden = symptom.case is not None and symptom.case.hidden
            if _evidence(symptom) not in seen and (hidden or symptom.task.name not in tasks):
                seen.add(_evidence(symptom))
                tasks.add(symptom.task.name)
                variants.append(symptom)
        return variants

    def __str__(self) -> str:
        return f"{self.title}. {self.message}".rstrip()


def first_fix(result: Result, *, staff: bool = False) -> Fix | None:
    """What to mend first; None if nothing is wrong. Only staff get the text of a hidden case."""
    return next(iter(fixes(result if staff else result.for_student())), None)


def fixes(result: Result) -> list[Fix]:
    """Every cause. Tasks build on each other, so they come task by task, with speed last."""
    symptoms: dict[Hashable, list[Symptom]] = {}
    alike: dict[Hashable, Hashable] = {}
    consequences: dict[Hashable, list[Symptom]] = {}
    for task in result.tasks:
        renamed: dict[Hashable, Hashable] = {}
        for cause, symptom, direct in _losses(task):
            # The very same step is one cause, even if only one task's traces told why.
            if symptom.rule and (evidence := _evidence(symptom)):
                renamed[cause] = alike.setdefault((symptom.rule, evidence), cause)
            cause = renamed.get(cause, cause)
            (symptoms if direct else consequences).setdefault(cause, []).append(symptom)
    found = [_fix(group, consequences.get(cause, [])) for cause, group in symptoms.items()]
    position = {task.name: i for i, task in enumerate(result.tasks)}
    return sorted(
        found,
        key=lambda fix: (
            fix.urgency is Urgency.SPEED,
            position[fix.tasks[0]],
            fix.urgency,
        ),
    )


def distinct_advice(result: Result) -> list[Advice]:
    """Each piece once: advice repeats from task to task, with other figures in its message."""
    distinct: dict[Advice, Advice] = {}
    for task in result.tasks:
        for advice in task.advice:
            distinct.setdefault(replace(advice, message=""), advice)
    return list(distinct.values())


def _evidence(symptom: Symptom) -> Hashable:
    """What a picture of the symptom would show."""
    if case := symptom.case:
        worth_showing = case.instance and (case.shown or case.hidden)
        return (case.instance, case.shown) if worth_showing else None
    example = symptom.finding and symptom.finding.counterexample
    return example and (example.instance, example.path, example.step)


class _Loss(NamedTuple):
    cause: Hashable
    symptom: Symptom
    direct: bool = True
    """It shows the cause, and does not merely follow from it."""


def _losses(task: TaskResult) -> Iterator[_Loss]:
    on_cases = list(_case_losses(task))
    yield from on_cases
    on_rules = list(_rule_losses(task, [loss for loss in on_cases if loss.direct]))
    yield from on_rules
    part = next((part for part in task.parts if part.name == "speed"), None)
    if not (part and task.speed) or part.score >= part.max_score:
        return
    symptom = Symptom(task, f"{part.reason[:1].upper()}{part.reason[1:].rstrip('.')}.")
    no_search = [loss for loss in on_rules if loss.symptom.rule is Rule.BACKTRACKING]
    if not task.speed.doubt:
        yield _Loss("slow", replace(symptom, hint=_speed_hint(task.speed)))
    elif no_search and not task.speed.failed:
        yield _Loss(no_search[0].cause, symptom, direct=False)
    else:
        yield _Loss(("doubt", task.speed.doubt), symptom)


def _speed_hint(speed: Speed) -> str:
    """Whether the time goes into too many steps or into each step."""
    if speed.stopped or not (speed.nodes and speed.reference_nodes):
        return "Look for work that is repeated: the same failure met again, or copies at each step."
    tries = f"You made {speed.nodes:,} tries and the reference {speed.reference_nodes:,}"
    if (speed.nodes / speed.reference_nodes) ** 2 > speed.ratio:
        return f"{tries}, so look first at why your search is larger."
    return f"{tries}, so look first at what each step costs, such as copying or recounting."


def _case_losses(task: TaskResult) -> Iterator[_Loss]:
    failed = [case for case in task.cases if case.verdict is not CaseVerdict.ACCEPTED]
    causes: dict[CaseVerdict, Hashable] = {}
    for case in sorted(failed, key=lambda case: (case.verdict is CaseVerdict.SKIPPED, case.hidden)):
        said = case.crash or case
        symptom = Symptom(task, said.message, case.hint or said.hint, case)
        if case.verdict is CaseVerdict.SKIPPED and causes:
            cause = causes.get(CaseVerdict.TIME_LIMIT, next(iter(causes.values())))
            yield _Loss(cause, symptom, direct=False)
        elif case.hidden and not said.message:
            cause = causes.setdefault(case.verdict, ("hidden", case.verdict))
            yield _Loss(cause, replace(symptom, message=_HIDDEN, hint=_HIDDEN_HINT))
        else:
            cause = case.verdict, _signature(case.verdict, symptom)
            causes.setdefault(case.verdict, cause)
            yield _Loss(cause, symptom)


def _signature(verdict: CaseVerdict, symptom: Symptom) -> Hashable:
    """What two failures with this verdict share if they have one cause."""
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


def _rule_losses(task: TaskResult, on_cases: list[_Loss]) -> Iterator[_Loss]:
    """A rule that is unproven because the solver broke down is no cause of its own."""
    told = [loss for loss in on_cases if loss.symptom.message not in ("", _HIDDEN)]
    returned = (CaseVerdict.ACCEPTED, CaseVerdict.WRONG_ANSWER)
    never_returned = not any(case.verdict in returned for case in task.cases)
    for rule in sorted(task.rules, key=_RULE_ORDER.index):
        finding = task.rules[rule]
        symptom = Symptom(task, finding.message, finding.hint, rule=rule)
        if finding.verdict is RuleVerdict.VIOLATED:
            diagnosis = finding.diagnosis and finding.diagnosis.name
            yield _Loss((_violation_title(rule, finding), diagnosis), symptom)
        elif finding.verdict is RuleVerdict.UNPROVEN:
            quoted = [loss for loss in told if loss.symptom.message in finding.message]
            if blamed := quoted or (told if never_returned else []):
                yield _Loss(blamed[0].cause, symptom, direct=False)
            else:
                yield _Loss(("unproven", finding.hint or finding.message), symptom)


def _violation_title(rule: Rule, finding: RuleFinding) -> str:
    example = finding.counterexample
    if rule is Rule.BACKTRACKING and not (example and example.step):
        return "The search gives up too early" if example and example.solution else _NO_SEARCH
    return _VIOLATIONS[rule]


def _fix(symptoms: list[Symptom], consequences: list[Symptom]) -> Fix:
    tasks = list(dict.fromkeys(symptom.task.name for symptom in symptoms))
    symptoms = sorted(symptoms, key=_obscurity)
    first = symptoms[0]
    if first.case:
        urgency, title = _CASE_FAULTS[first.case.verdict]
    elif first.rule and first.task.rules[first.rule].verdict is RuleVerdict.VIOLATED:
        urgency, title = Urgency.RULE, _violation_title(first.rule, first.task.rules[first.rule])
    elif first.rule:
        labels = list(dict.fromkeys(each.rule.label for each in symptoms if each.rule))
        subject = listing(labels) if len(labels) <= 2 else "Your search"
        urgency, title = Urgency.EVIDENCE, f"{subject} could not be checked"
    elif first.task.speed and first.task.speed.doubt:
        urgency, title = Urgency.SPEED, "The timed runs do not count"
    else:
        urgency, title = Urgency.SPEED, "Your solver could be faster"
    return Fix(title, urgency, tasks, tuple(symptoms), tuple(consequences))


def _obscurity(symptom: Symptom) -> tuple[bool, float]:
    """Lowest for the symptom that is easiest to check by eye: small, yet not a mere corner case."""
    example = symptom.case or (symptom.finding and symptom.finding.counterexample)
    size = len(example.instance.variables) if example and example.instance else float("inf")
    if symptom.case:
        # Cases of a readable size tie, which leaves the earliest task in front.
        return symptom.case.hidden, 0 if 4 <= size <= 12 else size
    return False, size - 0.5 * bool(symptom.finding and symptom.finding.diagnosis)
