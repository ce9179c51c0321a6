"""Fits a task's hints to what only the whole task shows: its language, and all its evidence.

A case's hint is worded from one answer, and the audit's from the probes alone.
"""

from dataclasses import replace
from typing import TypeVar

from judge.audit.findings import RuleFinding
from judge.core.messages import Message, code_of
from judge.core.terms import CaseVerdict, Language, Step
from judge.grading.result import CaseResult, TaskResult
from judge.sandbox.protocol import Crash

_Told = TypeVar("_Told", CaseResult, RuleFinding, Crash)

# Messages that speak of Python, and what a solver in another language is told instead.
_NOT_PYTHON = {
    "answers.gave_up": "hints.gave_up",
    "counterexample.found_gave_up": "hints.found_gave_up",
    "audit.no_trace": "hints.no_trace",
    "audit.depth_needed_hint": "hints.depth_needed",
    "run.limit_loading_hint": "hints.slow_loading",
}
# Messages that assume a function which returns its answer.
_ADAPTED = {
    "answers.gave_up": "hints.adapted_gave_up",
    "counterexample.found_gave_up": "hints.adapted_found_gave_up",
    "grading.not_loaded": "hints.adapted_not_loaded",
    "answers.return_it_too": "hints.adapted_output",
    "answers.printed_hint": "hints.adapted_output",
    "run.limit_disk": "hints.adapted_flood",
    "run.limit_disk_hint": "hints.adapted_flood_hint",
    "run.limit_printed_hint": "hints.adapted_flood_hint",
    # The adapter gets a step's arguments, which the student may know by other names.
    "steps.hint_fixed_order": "hints.adapted_fixed_order",
    "steps.hint_mrv": "hints.adapted_mrv",
    "steps.hint_lcv": "audit.hint_lcv",
    "steps.hint_forward_checking": "hints.adapted_forward_checking",
    "steps.hint_ac3": "hints.adapted_ac3",
    "steps.left_as_given": "hints.adapted_left_as_given",
    "steps.assigned_hint": "hints.adapted_assigned",
    "steps.lost_hint": "hints.adapted_lost",
    "steps.unreported_hint": "hints.adapted_unreported",
    **{f"steps.shape_{step}": "hints.adapted_output" for step in Step},
}
_NO_TRACE = {
    Language.GO: "hints.add_trace_go",
    Language.CPP: "hints.add_trace_cpp",
    Language.JAVA: "hints.add_trace_java",
}


def fit_hints(
    task: TaskResult, language: Language, adapted: bool = False, has_notebook: bool = False
) -> TaskResult:
    codes = {"run.limit_loading_hint": "hints.slow_cell"} if has_notebook else {}
    if language is not Language.PYTHON:
        codes = _NOT_PYTHON | {"audit.no_trace_hint": _NO_TRACE[language]}
    if adapted:
        codes |= _ADAPTED
    if all(case.verdict is CaseVerdict.ACCEPTED for case in task.cases):
        codes["audit.mend_cases_first"] = "hints.only_probes_fail"
    rules = {rule: _reworded(finding, codes) for rule, finding in task.rules.items()}
    for rule, finding in rules.items() if adapted else ():
        if example := finding.counterexample:  # Its code would call a function of the adapter.
            example = replace(example, reproduce="", reading=_swapped(example.reading, codes))
            rules[rule] = replace(finding, counterexample=example)
    cases = [
        replace(_reworded(case, codes), crash=case.crash and _reworded(case.crash, codes))
        for case in task.cases
    ]
    # An answer cannot show why a solution is missing from it, but a trace that reaches one does.
    for finding in rules.values():
        if code_of(finding.hint) == "audit.not_returned_hint":
            cases = [replace(c, hint=finding.hint) if c.lacks_solution else c for c in cases]
    return replace(task, cases=tuple(cases), rules=rules)


def _reworded(told: _Told, codes: dict[str, str]) -> _Told:
    return replace(told, message=_swapped(told.message, codes), hint=_swapped(told.hint, codes))


def _swapped(message: Message, codes: dict[str, str]) -> Message:
    """The message with other codes, in the messages that it holds too."""
    if not codes or code_of(message) == "common.verbatim":
        return message
    values = {
        name: _swapped(value, codes) if isinstance(value, Message) else value
        for name, value in message.values.items()
    }
    return Message(codes.get(message.code, message.code), **values)
