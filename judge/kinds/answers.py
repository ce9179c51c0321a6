"""Checks what a solver returned against the constraint model, and names the first mistake."""

import ast
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from judge.core.answers import CheckedAnswer, MalformedAnswer, Mistake, quote
from judge.core.instance import Instance
from judge.core.messages import Message, sentences
from judge.core.model import Assignment, Model, Solution
from judge.core.terms import Goal
from judge.kinds.expected import every_solution, model_of, solve

_PRINTED_LITERAL = re.compile(r"\{[^{}]{1,4000}\}|\[[^\[\]]{1,4000}\]")


def check_answer(
    instance: Instance,
    goal: Goal,
    answer: Any,
    output: str = "",
    changed: Mapping[str, Any] | None = None,
) -> CheckedAnswer:
    """`output` is what the solver printed, in case the answer went there.

    `changed` are the arguments in which it may leave its answer, as it left them.
    """
    for argument in (changed or {}).values() if answer is True or answer is None else ():
        checked = _check_one(instance, argument)
        # None may also mean "no solution", and then the argument holds mere leftovers.
        if not checked.mistake or (answer and argument not in instance.arguments()):
            return checked
    if answer is None or answer is False or answer in ([], {}, ()):
        return _check_nothing(instance, goal, answer, output)
    if goal is Goal.ONE:
        return _check_one(instance, answer)
    return _check_many(instance, goal, answer)


def _check_nothing(instance: Instance, goal: Goal, answer: Any, output: str) -> CheckedAnswer:
    solution, say = solve(instance), instance.words.say
    if solution is None:
        return CheckedAnswer()
    if _prints_solution(instance, output):
        hint = Message("answers.printed_hint")
        return CheckedAnswer((), Mistake.MALFORMED, say("answers.printed"), hint)
    if goal is Goal.ONE and (answer is None or answer is False):
        checked = _wrong(Mistake.GAVE_UP, say("answers.gave_up", given=quote(answer)), solution)
    elif goal is Goal.ONE:
        checked = _wrong(Mistake.GAVE_UP, say("answers.empty"), solution)
        checked = replace(checked, hint=Message("answers.hint_empty"))
    else:
        checked = _check_many(instance, goal, [])
    if output.strip():
        return replace(checked, hint=sentences(checked.hint, Message("answers.return_it_too")))
    return checked


def _check_one(instance: Instance, answer: Any) -> CheckedAnswer:
    try:
        assignment = instance.read_answer(answer)
    except MalformedAnswer as error:
        return CheckedAnswer((), Mistake.MALFORMED, error.message, error.hint)
    if blank := [variable for variable, value in enumerate(assignment) if value is None]:
        return _wrong(Mistake.PARTIAL, instance.unassigned(blank), assignment, blank)
    solution, model = cast(Solution, assignment), model_of(instance)
    for variable, value in enumerate(solution):
        if not _is_allowed(model, variable, value):
            message = instance.not_in_domain(variable, instance.value_name(value))
            return _wrong(Mistake.CONFLICT, message, solution, [variable])
    if broken := model.broken_constraint(solution):
        message = instance.conflict(broken, solution)
        return _wrong(Mistake.CONFLICT, message, solution, sorted(broken.scope))
    return CheckedAnswer((solution,), shown=solution)


def _check_many(instance: Instance, goal: Goal, answer: Any) -> CheckedAnswer:
    say = instance.words.say
    if not instance.is_list_of_answers(answer):
        message = say("answers.not_a_list", given=quote(answer))
        return CheckedAnswer((), Mistake.MALFORMED, message, say("answers.not_a_list_hint"))
    solutions = [_as_solution(instance, entry) for entry in answer]
    found = tuple(solution for solution in solutions if solution is not None)
    for number, solution in enumerate(solutions, 1):
        if solution is None:
            entry = _check_one(instance, answer[number - 1])
            shared = len(answer) > 1 and all(each == answer[0] for each in answer)
            message = Message("answers.entry", number=number, total=len(answer), why=entry.message)
            hint = Message("answers.hint_same_object") if shared else entry.hint
            return replace(entry, solutions=found, message=message, hint=hint)
    return replace(_compare_with_all(instance, goal, found), solutions=found)


def _as_solution(instance: Instance, answer: Any) -> Solution | None:
    """As `_check_one`, but without putting a mistake into words, which takes far longer."""
    try:
        solution, model = cast(Solution, instance.read_answer(answer)), model_of(instance)
    except MalformedAnswer:
        return None
    fits = all(_is_allowed(model, variable, value) for variable, value in enumerate(solution))
    return solution if fits and not model.broken_constraint(solution) else None


def _is_allowed(model: Model, variable: int, value: int) -> bool:
    return value in model.domains[variable] and model.givens.get(variable, value) == value


def _compare_with_all(instance: Instance, goal: Goal, found: Sequence[Solution]) -> CheckedAnswer:
    """The valid solutions `found` should hold exactly one from each class of solutions."""
    say, expected = instance.words.say, every_solution(instance, goal)
    class_of: Callable[[Solution], Solution] = tuple
    if goal is Goal.DISTINCT:
        class_of = model_of(instance).symmetry.representative
    seen: dict[Solution, int] = {}
    for number, solution in enumerate(found, 1):
        earlier = seen.setdefault(class_of(solution), number)
        if earlier != number:
            how = f"repeated_{goal}" if found[earlier - 1] == solution else "symmetric"
            message = say(f"answers.twice_{how}", first=earlier, second=number)
            checked = _wrong(Mistake.REPEATED, message, solution)
            if len(set(found)) == len(found):
                return replace(checked, hint=say("answers.symmetry_hint"))
            if len(set(found)) == 1 < len(expected):
                return replace(checked, hint=Message("answers.hint_same_object"))
            return checked
    if missing := [solution for solution in expected if class_of(solution) not in seen]:
        message = say(f"answers.missing_{goal}", found=len(found), expected=len(expected))
        hint = {0: "none_listed", 1: "only_first"}.get(len(found), "missing")
        checked = _wrong(Mistake.MISSING, message, missing[0])
        return replace(checked, hint=Message(f"answers.hint_{hint}"))
    return CheckedAnswer(shown=found[0] if found else None)


def _wrong(
    mistake: Mistake, message: Message, shown: Assignment, marked: Sequence[int] = ()
) -> CheckedAnswer:
    hint = Message(f"answers.hint_{mistake}")
    return CheckedAnswer((), mistake, message, hint, shown, tuple(marked))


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
        if _check_one(instance, printed).mistake is None:
            return True
    return False
