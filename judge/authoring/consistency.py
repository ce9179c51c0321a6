"""Whether a problem's tasks, statement and starter agree with each other."""

import re
from collections.abc import Iterator
from itertools import combinations

from judge.authoring.outcome import ProblemWarning
from judge.core.errors import Flaw
from judge.core.locales import current_locale, locales, using_locale
from judge.core.messages import Message
from judge.core.terms import Rule
from judge.files.text import EncodingError, decode
from judge.handout.handout import pictures, starter, statement, statement_file
from judge.problems.loading import PROBLEM_FILE
from judge.problems.model import STARTER, Problem, Task


def check_entries(problem: Problem) -> Iterator[tuple[Task, Flaw]]:
    """Each task that no function can meet together with an earlier one of the same entry."""
    for first, second in combinations([task for task in problem.tasks if not task.tests], 2):
        if first.entry != second.entry:
            continue
        rules = {*first.requires, *second.requires}
        if first.step is not second.step:
            message = Message(
                "steps.shared_entry", first=first.name, second=second.name, entry=first.entry
            )
        elif first.goal is not second.goal:
            message = Message(
                "verify.two_goals",
                first=first.name,
                second=second.name,
                entry=first.entry,
                goals=[first.goal, second.goal],
            )
        elif (own := first.kind.reference_options()) != second.kind.reference_options():
            message = Message(
                "verify.two_options",
                first=first.name,
                second=second.name,
                entry=first.entry,
                keys=[str(key) for key in own | second.kind.reference_options()],
            )
        elif Rule.FIXED_ORDER in rules and (other := sorted(rules & {Rule.MRV, Rule.DEGREE})):
            message = Message(
                "verify.two_orders",
                first=first.name,
                second=second.name,
                entry=first.entry,
                rule=other[0],
            )
        else:
            continue
        yield (
            second,
            Flaw(PROBLEM_FILE, second.line, message, Message("verify.own_entry")),
        )


def check_handout(problem: Problem) -> Iterator[Flaw]:
    """What an author wrote for students goes stale when the tasks change."""
    readers: dict[str | None, str] = {}
    for locale in (current_locale(), *locales()):
        with using_locale(locale):
            readers.setdefault(statement_file(problem), locale)
    for name, locale in readers.items():
        yield from _check_statement(problem, name, locale)
    if any(name.startswith(STARTER) for name in problem.files):
        for language in problem.languages:
            text = b"\n".join(starter(problem, language).values()).decode(errors="replace")
            if missing := _unnamed(problem, text):
                message = Message("verify.not_in_starter", language=language, name=missing)
                yield ProblemWarning(
                    STARTER, None, message, Message("verify.not_in_starter_remedy")
                )


def _check_statement(problem: Problem, file: str | None, locale: str) -> Iterator[Flaw]:
    """`file` is None for the generated statement."""
    place = file or PROBLEM_FILE
    try:
        decoded = decode(problem.files[file] if file else b"")
    except EncodingError as error:
        yield Flaw(place, error.line, error.message)
        return
    if decoded.guessed:
        yield ProblemWarning(place, None, Message("text.guessed", encoding=decoded.encoding))
    with using_locale(locale):
        text, shown = statement(problem), pictures(problem)
    if missing := _unnamed(problem, text):
        remedy = Message("verify.not_in_statement_remedy")
        yield ProblemWarning(place, None, Message("verify.not_in_statement", name=missing), remedy)
    for address, name in shown:
        if name is None:
            message = Message("verify.no_picture", address=address[:100])
            yield ProblemWarning(place, None, message, Message("verify.no_picture_remedy"))


def _unnamed(problem: Problem, text: str) -> str:
    written = () if problem.has_adapter else problem.tasks
    entries = dict.fromkeys(task.entry for task in written if not task.tests)
    return ", ".join(entry for entry in entries if not re.search(rf"(?a)\b{entry}\b", text))
