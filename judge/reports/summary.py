"""Sorts all lost points into causes, so that each is told once, the costliest first."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property

from judge.audit.findings import Advice
from judge.core.messages import NO_MESSAGE, Message, code_of, sentences
from judge.core.terms import CaseVerdict, RuleVerdict
from judge.core.text import points
from judge.grading.result import Result, TaskResult
from judge.grading.review import ReviewKind, review_reasons
from judge.reports.losses import Symptom, losses, step_violation_title, violation_title
from judge.reports.pointing import Pointer, pointer


class Urgency(IntEnum):
    """Within a task, an earlier kind of fault often causes the later ones."""

    LOAD = 0
    CRASH = 1
    ANSWER = 2
    RULE = 3
    LIMIT = 4
    EVIDENCE = 5
    SPEED = 6


_CASE_URGENCY = {
    CaseVerdict.LOAD_ERROR: Urgency.LOAD,
    CaseVerdict.RUNTIME_ERROR: Urgency.CRASH,
    CaseVerdict.WRONG_ANSWER: Urgency.ANSWER,
    CaseVerdict.TIME_LIMIT: Urgency.LIMIT,
    CaseVerdict.MEMORY_LIMIT: Urgency.LIMIT,
    CaseVerdict.OUTPUT_LIMIT: Urgency.LIMIT,
    CaseVerdict.SKIPPED: Urgency.EVIDENCE,
}
# A rule is unproven, but what the student must mend is the failure.
_FAILURES = {
    "audit.crashed": CaseVerdict.RUNTIME_ERROR,
    "audit.gives_up": CaseVerdict.WRONG_ANSWER,
    "audit.wrong_on_probe": CaseVerdict.WRONG_ANSWER,
}
_MISSING_FUNCTION = ("crash.missing", "compiled.no_function")
_POINTER_TRIES = 3


@dataclass(frozen=True)
class Fix:
    """One cause of lost points."""

    result: Result = field(repr=False, compare=False)
    title: Message
    urgency: Urgency
    tasks: list[str]
    symptoms: tuple[Symptom, ...]
    """Where it shows, the clearest first."""
    consequences: tuple[Symptom, ...] = ()
    """What could not be judged because of it."""
    hint: Message = NO_MESSAGE
    """Empty where an earlier fix has the same one."""
    advice: tuple[Advice, ...] = ()
    """What the source shows of its likely cause, such as a helper that is never called."""

    @property
    def message(self) -> Message:
        return self.symptoms[0].message

    @property
    def diagnosis(self) -> Message:
        finding = self.symptoms[0].finding
        return finding.diagnosis.message if finding and finding.diagnosis else NO_MESSAGE

    @property
    def remark(self) -> Message:
        """What keeps it from seeming at odds with the rest of the report."""
        first = self.symptoms[0]
        if first.fails_beyond_cases:
            return Message("summary.other_input")
        return Message("summary.rules_first") if _follows_broken_rule(first) else NO_MESSAGE

    @property
    def reading(self) -> Message:
        """How the figures in its picture were worked out."""
        finding = self.symptoms[0].finding
        return finding.counterexample.reading if finding and finding.counterexample else NO_MESSAGE

    @cached_property
    def pointer(self) -> Pointer | None:
        """The line of code to look at."""
        sources, adapted = self.result.sources, self.result.adapted
        found = (pointer(each, sources, adapted=adapted) for each in self.symptoms[:_POINTER_TRIES])
        return next(filter(None, found), None)

    @property
    def place(self) -> tuple[str, int] | None:
        return (self.pointer.file, self.pointer.line) if self.pointer else None

    @property
    def cost(self) -> float:
        """The points that it loses, with those that it keeps from being earned."""
        return round(sum(each.points for each in (*self.symptoms, *self.consequences)), 2)

    @property
    def cost_label(self) -> Message:
        return Message("summary.cost", count=1 if self.cost == 1 else 2, points=points(self.cost))

    @property
    def actionable(self) -> bool:
        """The student can see it, and can start on it now."""
        return any(map(_can_act_on, self.symptoms))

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
    """Every cause: those that the student can act on now, then the others, each by its cost."""
    symptoms: dict[Hashable, list[Symptom]] = {}
    alike: dict[Hashable, Hashable] = {}
    consequences: dict[Hashable, list[Symptom]] = {}
    for task in result.tasks:
        lost = list(losses(task))
        # The very same step is one cause, even if only one task's traces told why.
        renamed = {
            cause: alike.setdefault((symptom.rule, evidence), cause)
            for cause, symptom, direct in lost
            if direct and symptom.rule and (evidence := _evidence(symptom))
        }
        for cause, symptom, direct in lost:
            cause = renamed.get(cause, cause)
            (symptoms if direct else consequences).setdefault(cause, []).append(symptom)
    found = [_fix(result, group, consequences.get(cause, [])) for cause, group in symptoms.items()]
    position = {task.name: i for i, task in enumerate(result.tasks)}
    found.sort(key=lambda fix: (not fix.actionable, -fix.cost, position[fix.tasks[0]], fix.urgency))
    hints: set[Message] = set()
    advised: set[str] = set()
    for i, fix in enumerate(found):
        advice = tuple(each for each in _advice_on(fix) if each.name not in advised)
        found[i] = replace(fix, hint=NO_MESSAGE if fix.hint in hints else fix.hint, advice=advice)
        hints.add(fix.hint)
        advised |= {each.name for each in advice}
    return found


def other_advice(result: Result, found: Sequence[Fix]) -> list[Advice]:
    """What none of these fixes tells."""
    told = {advice.name for fix in found for advice in fix.advice}
    return [advice for advice in distinct_advice(result) if advice.name not in told]


def distinct_advice(result: Result) -> list[Advice]:
    """Each piece once, though several tasks earn it, each at a line of its own."""
    distinct: dict[str, Advice] = {}
    for task in result.tasks:
        for advice in task.advice:
            distinct.setdefault(advice.name, advice)
    return list(distinct.values())


def staff_questions(result: Result) -> list[Message]:
    """`review_reasons` for a report: a line for each task, and none that a fix says already."""
    reasons, said = review_reasons(result), _load_errors(result)
    lines = []
    for reason in reasons:
        if reason.kind is ReviewKind.UNPROVEN:
            rules = [each.rule.label for each in reasons if each.rule and each.task == reason.task]
            lines.append(Message("review.unproven", task=reason.task, rules=rules))
        elif reason.kind is ReviewKind.INTERRUPTED:
            tasks = [each.task for each in reasons if each.kind is reason.kind]
            busy = Message("review.interrupted", tasks=tasks)
            lines.append(sentences(busy, Message("grading.interrupted_hint")))
        elif reason.kind is ReviewKind.ADAPTER:
            failed = {task.name: task.course_fault for task in result.tasks if task.course_fault}
            lines.append(Message("adapter.review", tasks=list(failed)))
            lines += [fault.message for fault in failed.values() if fault.message]
        else:
            lines.append(
                Message("summary.look_at_files") if reason.message in said else reason.message
            )
    return list(dict.fromkeys(lines))


def file_notes(result: Result) -> list[Message]:
    """How the hand-in was read, without what a fix says already."""
    said = _load_errors(result)
    return [note for note in result.notes if note not in said]


def not_run_line(task: TaskResult) -> Message:
    """What was left undone of a task when the grading's time was over; empty if nothing."""
    if task.not_run is None:
        return NO_MESSAGE
    count = 0 if task.step else len(task.not_run.cases)
    parts = [Message("summary.not_run_cases", count=count, total=len(task.cases))] if count else []
    parts += [Message("summary.not_run_rules")] if task.not_run.rules else []
    parts += [Message("summary.not_run_speed")] if task.not_run.speed else []
    return Message("summary.not_run", parts=parts)


def _load_errors(result: Result) -> set[Message]:
    cases = (case for task in result.tasks for case in task.cases)
    return {case.message for case in cases if case.verdict is CaseVerdict.LOAD_ERROR}


def _evidence(symptom: Symptom) -> Hashable:
    """What a picture of the symptom would show."""
    if case := symptom.case:
        worth_showing = case.instance and (case.shown or case.hidden)
        return (case.instance, case.shown) if worth_showing else None
    example = symptom.finding and symptom.finding.counterexample
    return example and (example.instance, example.path, example.step, example.domains)


def _advice_on(fix: Fix) -> list[Advice]:
    first = fix.symptoms[0]
    if fix.urgency in (Urgency.LIMIT, Urgency.SPEED):
        names = {"deepcopy", "tied_loop"}
    else:
        names = {"processes"} if fix.urgency is Urgency.EVIDENCE else {f"idle_{first.rule}"}
    return [advice for advice in first.task.advice if advice.name in names]


def _can_act_on(symptom: Symptom) -> bool:
    """Not on a hidden case, on what is for staff to settle, or on the price of a broken rule."""
    task, case = symptom.task, symptom.case
    if symptom.finding:
        return code_of(symptom.message) != "audit.undecided"
    if case and (case.hidden or (case.crash and case.crash.in_course_code)):
        # Loading sees no input, so its error is the same on every case.
        return case.verdict is CaseVerdict.LOAD_ERROR and case.crash is not None
    if not (case or symptom.over_budget) and task.speed and task.speed.doubt:
        return not task.speed.staff_decision
    return not _follows_broken_rule(symptom)


def _follows_broken_rule(symptom: Symptom) -> bool:
    """The solver is slow, with a search that breaks a rule and is larger than the reference's."""
    task, case = symptom.task, symptom.case
    if symptom.rule or symptom.over_budget or (case and case.verdict is not CaseVerdict.TIME_LIMIT):
        return False
    run = case or task.speed
    violated = any(finding.verdict is RuleVerdict.VIOLATED for finding in task.rules.values())
    return bool(violated and run and (run.nodes or 0) > (run.reference_nodes or 0))


def _fix(result: Result, symptoms: list[Symptom], consequences: list[Symptom]) -> Fix:
    tasks = list(dict.fromkeys(symptom.task.name for symptom in symptoms))
    symptoms = sorted(symptoms, key=_clearest_first)
    urgency, title = _urgency_and_title(symptoms)
    hint = symptoms[0].hint or _general_hint(symptoms[0])
    return Fix(result, title, urgency, tasks, tuple(symptoms), tuple(consequences), hint)


def _general_hint(symptom: Symptom) -> Message:
    """What to do about a failed case that brought no hint of its own."""
    case = symptom.case
    if not case or (case.crash and case.crash.in_course_code):
        return NO_MESSAGE
    if case.verdict is CaseVerdict.RUNTIME_ERROR:
        return Message("summary.crash_line_hint" if symptom.place else "summary.crash_hint")
    if case.verdict is CaseVerdict.LOAD_ERROR and symptom.place:
        return Message("summary.load_hint")
    return NO_MESSAGE


def _urgency_and_title(symptoms: list[Symptom]) -> tuple[Urgency, Message]:
    first = symptoms[0]
    if first.case and first.case.crash and first.case.crash.in_course_code:
        return _CASE_URGENCY[first.case.verdict], Message("adapter.failed_title")
    if first.case and first.task.tests and first.case.verdict is CaseVerdict.WRONG_ANSWER:
        return Urgency.ANSWER, Message("pytest.failed_title")
    if code_of(first.message) in _MISSING_FUNCTION:
        return Urgency.LOAD, Message("summary.missing_function")
    if first.case:
        return _CASE_URGENCY[first.case.verdict], Message(f"summary.case_{first.case.verdict}")
    if first.over_budget:
        return Urgency.LIMIT, Message("summary.budget_used")
    if first.rule and first.task.rules[first.rule].verdict is RuleVerdict.VIOLATED:
        finding = first.task.rules[first.rule]
        if first.task.step:
            return Urgency.RULE, step_violation_title(first.task.step, first.rule, finding)
        return Urgency.RULE, violation_title(first.rule, finding)
    if failure := _FAILURES.get(code_of(first.message)):
        return _CASE_URGENCY[failure], Message(f"summary.case_{failure}")
    if first.rule:
        labels = list(dict.fromkeys(each.rule.label for each in symptoms if each.rule))
        code = "summary.rules_unproven" if len(labels) <= 2 else "summary.search_unproven"
        return Urgency.EVIDENCE, Message(code, rules=labels)
    if first.task.speed is None:
        return Urgency.ANSWER, Message("summary.case_wrong_answer")
    withheld = first.task.speed.doubt
    return Urgency.SPEED, Message("summary.time_not_counted" if withheld else "summary.slow")


def _clearest_first(symptom: Symptom) -> tuple[bool, float]:
    """Sort key: the symptom that is easiest to check by eye is small, yet no mere corner case."""
    example = symptom.case or (symptom.finding and symptom.finding.counterexample)
    size = len(example.instance.variables) if example and example.instance else float("inf")
    if symptom.case:
        # Cases of a readable size tie, which leaves the earliest task in front.
        return symptom.case.hidden, 0 if 4 <= size <= 12 else size
    return False, size - 0.5 * bool(symptom.finding and symptom.finding.diagnosis)
