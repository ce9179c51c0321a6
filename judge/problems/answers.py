"""Marks what a solver returned."""

import ast
import re
import warnings
from dataclasses import dataclass, replace
from typing import Any, cast

from judge.core.terms import Goal
from judge.problems.expected import every_solution, solve
from judge.problems.instances import Assignment, Instance, MapInstance, Solution
from judge.problems.shapes import Misshapen, quote, read_solution
from reference import canonical
from reference.validate import (
    Fault,
    Mistake,
    absence_fault,
    collection_fault,
    coloring_fault,
    placement_fault,
)

__all__ = ["Marking", "Mistake", "mark"]

_HINTS = {
    Mistake.GAVE_UP: "When a value fails, undo it and try the next one. Return None only when "
    "every value of the first variable has failed.",
    Mistake.PARTIAL: "At a dead end, go back and change an earlier choice. If nothing works, "
    "return None, not the unfinished assignment.",
    Mistake.CONFLICT: "Test each value against everything already assigned before you keep it.",
    Mistake.MISSING: "After you record a solution, undo the last choice and keep searching.",
    Mistake.REPEATED: "Record each solution once, and record a copy: the search goes on to "
    "change the original.",
}
_SYMMETRY_HINT = (
    "A placement has up to 8 images: 4 rotations, each also mirrored. Keep a placement only "
    "if none of its images is kept already."
)
_PRINTED_LITERAL = re.compile(r"\{[^{}]{1,4000}\}|\[[^\[\]]{1,4000}\]")


@dataclass(frozen=True)
class Marking:
    solutions: tuple[Solution, ...] = ()
    """The valid solutions in the answer."""
    mistake: Mistake | None = None
    """None for a right answer."""
    message: str = ""
    hint: str = ""
    shown: Assignment | None = None
    """What to draw: the answer, the part of it at fault, or a solution that was missed."""
    marked: tuple[int, ...] = ()
    """The variables at fault."""

    @property
    def missed(self) -> bool:
        """`shown` is a solution that the answer lacks."""
        return self.mistake in (Mistake.GAVE_UP, Mistake.MISSING)


def mark(instance: Instance, goal: Goal, answer: Any, output: str = "") -> Marking:
    """`output` is what the solver printed, in case the answer went there."""
    if answer is None or answer is False or answer in ([], {}):
        return _mark_nothing(instance, goal, output)
    if goal is Goal.ONE:
        return _mark_one(instance, answer)
    return _mark_many(instance, goal, answer)


def _mark_nothing(instance: Instance, goal: Goal, output: str) -> Marking:
    fault = absence_fault(_noun(instance), solve(instance))
    if fault is None:
        return Marking()
    if _prints_solution(instance, output):
        message = f"You printed a {_noun(instance)}, but did not return it."
        hint = "The judge reads only what the function returns. Pass the result up with `return`."
        return Marking((), Mistake.MALFORMED, message, hint)
    marking = _from_fault(instance, fault) if goal is Goal.ONE else _mark_many(instance, goal, [])
    if output.strip():
        reminder = "If you print your result, return it too: the judge does not read the output."
        return replace(marking, hint=f"{marking.hint} {reminder}")
    return marking


def _mark_one(instance: Instance, answer: Any) -> Marking:
    try:
        assignment = read_solution(instance, answer)
    except Misshapen as error:
        return Marking((), Mistake.MALFORMED, error.message, error.hint)
    given = {variable: value for variable, value in enumerate(assignment) if value is not None}
    if isinstance(instance, MapInstance):
        named = {instance.regions[region]: instance.colors[c] for region, c in given.items()}
        fault = coloring_fault(instance.adjacency(), instance.colors, named)
    else:
        fault = placement_fault(instance.n, given)
    if fault:
        return replace(_from_fault(instance, fault), shown=assignment)
    return Marking((cast(Solution, assignment),), shown=assignment)


def _mark_many(instance: Instance, goal: Goal, answer: Any) -> Marking:
    noun = _noun(instance)
    if not isinstance(answer, list) or not all(isinstance(a, list | dict) for a in answer):
        message = f"You returned {quote(answer)}, which is not a list of {noun}s."
        hint = f"Return a list with one entry for each {noun}, or yield them one by one."
        return Marking((), Mistake.MALFORMED, message, hint)
    markings = [_mark_one(instance, entry) for entry in answer]
    found = tuple(solution for marking in markings for solution in marking.solutions)
    for number, marking in enumerate(markings, 1):
        if marking.mistake:
            shared = len(answer) > 1 and all(entry == answer[0] for entry in answer)
            return replace(
                marking,
                solutions=found,
                message=f"Entry {number} of {len(answer)}: {marking.message}",
                hint=_HINTS[Mistake.REPEATED] if shared else marking.hint,
            )
    expected = every_solution(instance, goal)
    if goal is Goal.DISTINCT:
        fault = collection_fault(f"distinct {noun}", found, expected, canonical)
    else:
        fault = collection_fault(noun, found, expected)
    if fault is None:
        return Marking(found, shown=found[0] if found else None)
    marking = replace(_from_fault(instance, fault), solutions=found)
    if fault.mistake is Mistake.REPEATED and len(set(found)) == len(found):
        return replace(marking, hint=_SYMMETRY_HINT)
    return marking


def _from_fault(instance: Instance, fault: Fault) -> Marking:
    marked = tuple(i for i, name in enumerate(instance.variables) if name in fault.variables)
    return Marking((), fault.mistake, fault.message, _HINTS[fault.mistake], fault.solution, marked)


def _prints_solution(instance: Instance, output: str) -> bool:
    for text in _PRINTED_LITERAL.findall(output)[-5:]:
        try:
            with warnings.catch_warnings(action="ignore"):
                printed = ast.literal_eval(text)
        except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
            continue
        if isinstance(printed, dict):
            printed = {str(key): value for key, value in printed.items()}
        elif isinstance(printed, list):
            printed = [list(item) if isinstance(item, tuple) else item for item in printed]
        if _mark_one(instance, printed).mistake is None:
            return True
    return False


def _noun(instance: Instance) -> str:
    return "colouring" if isinstance(instance, MapInstance) else "placement"
