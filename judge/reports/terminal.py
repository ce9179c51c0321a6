"""The short report, and a line that says what is running."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

from judge.core import text
from judge.core.locales import current_locale, using_locale
from judge.core.messages import Message, all_translated, translated
from judge.core.terms import CaseVerdict
from judge.grading.result import Result, Source, TaskResult
from judge.reports.source import plain_lines
from judge.reports.summary import (
    Fix,
    distinct_advice,
    file_notes,
    fixes,
    not_run_line,
    staff_questions,
)

_STYLES = {"good": "green", "warn": "yellow", "bad": "red", "muted": "dim"}
_MESSAGE_CHARACTERS = 600
_LATER_FIXES = 8


@contextmanager
def progress_line(console: Console) -> Iterator[Callable[[str], None]]:
    """Gives a function that shows what is being run. It is silent where no person is watching."""
    if not console.is_terminal or console.is_dumb_terminal:
        yield lambda _activity: None
        return
    spinner = "line" if console.options.ascii_only else "dots"
    with console.status(
        Text(Message("summary.starting")), spinner=spinner, refresh_per_second=8
    ) as status:
        # `grade` works in English, and calls this.
        yield using_locale(current_locale())(lambda activity: status.update(_plain(activity)))


def print_result(result: Result, console: Console, *, staff: bool = False) -> None:
    """The arithmetic, then what to fix, and last of all the score, which stays in sight."""
    if not staff:
        result = result.for_student()
    result = all_translated(result)
    console.print(_plain(result.title, "bold"))
    for task in result.tasks:
        console.print()
        console.print(Text.assemble(_plain(task.name, "bold"), "  ", _score(task)))
        for line in _arithmetic(task):
            _print_indented(console, line)

    found = fixes(result)
    if found:
        console.print()
        console.print(
            Text.assemble((Message("summary.fix_first"), "bold red"), " ", _heading(found[0]))
        )
        for line in _explanation(found[0], result.sources):
            _print_indented(console, line)
    if later := found[1:]:
        _print_heading(console, Message("summary.then"))
        for fix in later[:_LATER_FIXES]:
            _print_indented(console, _heading(fix))
            _print_indented(console, _plain(fix.diagnosis or fix.message), 4)
        if len(later) > _LATER_FIXES:
            _print_indented(
                console, Text(Message("summary.and_more", count=len(later) - _LATER_FIXES))
            )
    if advice := distinct_advice(result):
        _print_heading(console, Message("summary.advice"))
        for each in advice[:_LATER_FIXES]:
            _print_indented(console, _plain(f"{each.message} {each.hint}"))
    for heading, lines in (
        (Message("summary.notes"), file_notes(result)),
        (Message("summary.for_staff"), staff_questions(result)),
    ):
        if lines:
            _print_heading(console, heading)
        for message in lines:
            _print_indented(console, _plain(message))

    console.print()
    if any(task.watched for task in result.tasks):
        console.print(Text(Message("summary.watched"), "dim"))
    if result.sandbox == "none":
        console.print(Text(Message("summary.no_sandbox"), "yellow"))
    console.print(Text.assemble((Message("summary.score"), "bold"), " ", _score(result)))


def _plain(message: str, style: str = "") -> Text:
    """Text in which neither rich nor the terminal finds anything to act on."""
    return Text(text.visible(text.clip(translated(message).strip(), _MESSAGE_CHARACTERS)), style)


def _print_heading(console: Console, heading: Message) -> None:
    console.print()
    console.print(Text(heading, "bold"))


def _print_indented(console: Console, content: Text, columns: int = 2) -> None:
    """Not by `Padding`, which fills each line with spaces that end up in logs and pastes."""
    for line in content.wrap(console, max(20, console.width - columns)):
        line.rstrip()
        console.print(Text(" " * columns) + line)


def _score(of: Result | TaskResult) -> Text:
    style = _STYLES[text.score_tone(of.score, of.max_score)]
    return Text(f"{text.points(of.score)} / {text.points(of.max_score)}", f"bold {style}")


def _arithmetic(task: TaskResult) -> Iterator[Text]:
    if (
        task.cases
        and not task.score
        and all(c.verdict is CaseVerdict.LOAD_ERROR for c in task.cases)
    ):
        yield Text(Message("summary.not_loaded"), "red")
        return
    verdicts = {rule.value: finding.verdict for rule, finding in task.rules.items()}
    for part in task.parts:
        outcome: str = part.reason
        tone = text.score_tone(part.score, part.max_score)
        if part.name in verdicts:
            outcome, tone = verdicts[part.name].value, text.tone(verdicts[part.name])
        elif part.name == "answers" and not task.step:
            outcome += _failures(task)
        elif part.name == "speed" and task.speed and task.speed.doubt:
            outcome = Message("summary.not_counted")
        label, earned = text.part_label(part.name), text.points(part.score)
        figures = f"{label:<17}{earned:>5} / {text.points(part.max_score):<5} "
        yield Text.assemble(text.visible(figures), _plain(outcome, _STYLES[tone]))
    if line := not_run_line(task):
        yield _plain(line, "yellow")


def _failures(task: TaskResult) -> str:
    verdicts = Counter(c.verdict for c in task.cases if c.verdict is not CaseVerdict.ACCEPTED)
    tally = ", ".join(f"{text.verdict_label(v).lower()}: {n}" for v, n in verdicts.items())
    return tally and f" ({tally})"


def _heading(fix: Fix) -> Text:
    return Text.assemble((fix.title, "bold"), " ", _plain(f"({text.listing(fix.tasks)})", "dim"))


def _explanation(fix: Fix, sources: tuple[Source, ...]) -> Iterator[Text]:
    case = fix.symptoms[0].case
    if case and case.verdict is not CaseVerdict.LOAD_ERROR and not fix.symptoms[0].task.step:
        yield _plain(Message("summary.in_case", case=case.name, message=fix.message))
    else:
        yield _plain(fix.message)
    if case and case.crash and case.crash.detail:
        yield _plain(case.crash.detail, "dim")
    if fix.place:
        file, number = fix.place
        lines = next((plain_lines(source) for source in sources if source.name == file), [])
        code = lines[number - 1].strip() if 0 < number <= len(lines) else ""
        yield _plain(f"{file}:{number}  {text.clip(code, 200)}", "cyan")
    for message in (fix.diagnosis, fix.hint):
        if message:
            yield _plain(message)
