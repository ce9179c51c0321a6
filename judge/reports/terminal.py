"""The short report, and a line that says what is running."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from textwrap import dedent

from rich.console import Console
from rich.text import Text

from judge.core import text
from judge.core.locales import current_locale, using_locale
from judge.core.messages import Message, all_translated, sentences, translated
from judge.core.terms import CaseVerdict, RuleVerdict
from judge.grading.result import Part, Result, Source, TaskResult
from judge.reports.losses import breakdowns, part_reason
from judge.reports.pointing import Pointer
from judge.reports.screen import Row, Screen
from judge.reports.source import excerpt, file_label, plain_lines
from judge.reports.summary import (
    Fix,
    file_notes,
    fixes,
    not_run_line,
    other_advice,
    staff_questions,
)

_STYLES = {"good": "green", "warn": "yellow", "bad": "red", "muted": "dim"}
_MESSAGE_CHARACTERS = 600
_NAME_CHARACTERS = 28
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
    """A row for each task, then what to fix, and last of all the score, which stays in sight."""
    if not staff:
        result = result.for_student()
    result = all_translated(result)
    screen = Screen(console)
    screen.line(_plain(result.title, "bold"))
    screen.gap()
    screen.table([row for task in result.tasks for row in _rows(task)])

    found = fixes(result)
    if found:
        screen.gap()
        screen.line(
            Text.assemble((Message("summary.fix_first"), "bold red"), " ", _title(found[0]))
        )
        _explain(screen, found[0])
    later = [_title(fix) for fix in found[1 : 1 + _LATER_FIXES]]
    if (more := len(found) - 1 - _LATER_FIXES) > 0:
        later.append(Text(Message("summary.and_more", count=more)))
    if later:
        later.append(Text(Message("summary.see_html"), "dim"))
    advice = other_advice(result, found)[:_LATER_FIXES]
    for heading, lines in (
        ("summary.then", later),
        ("summary.advice", [_plain(sentences(each.message, each.hint)) for each in advice]),
        ("summary.notes", list(map(_plain, file_notes(result)))),
        ("summary.for_staff", list(map(_plain, staff_questions(result)))),
    ):
        if lines:
            screen.gap()
            screen.line(Text(Message(heading), "bold"))
        for line in lines:
            screen.line(line, 2)

    screen.gap()
    if any(task.watched for task in result.tasks):
        screen.line(Text(Message("summary.watched"), "dim"))
    if result.sandbox == "none":
        screen.line(Text(Message("summary.no_sandbox"), "yellow"))
    style = f"bold {_STYLES[text.score_tone(result.score, result.max_score)]}"
    score = f"{text.points(result.score)} / {text.points(result.max_score)}"
    screen.line(Text.assemble((Message("summary.score"), "bold"), " ", (score, style)))


def _plain(message: str, style: str = "") -> Text:
    """Text in which neither rich nor the terminal finds anything to act on."""
    return Text(text.visible(text.clip(translated(message).strip(), _MESSAGE_CHARACTERS)), style)


def _rows(task: TaskResult) -> Iterator[Row]:
    """The task, and beneath it each part that lost points."""
    name = _plain(text.shorten(task.name, _NAME_CHARACTERS), "bold")
    if verdicts := breakdowns(task):
        labels = Message("common.comma").join(map(text.verdict_label, verdicts))
        yield name, *_figures(task), Text(labels, "red")
        return
    used = [rule.label for rule, found in task.rules.items() if found.verdict is RuleVerdict.USED]
    praise = Message("summary.rules_used", rules=used) if used else ""
    yield name, *_figures(task), Text(praise, "green")
    for part in task.parts:
        if part.score != part.max_score:
            label = Text("  ") + _plain(text.part_label(part.name))
            yield label, *_figures(part), _outcome(task, part)
    if line := not_run_line(task):
        yield Text(), Text(), Text(), _plain(line, "yellow")


def _figures(of: TaskResult | Part) -> tuple[Text, Text]:
    style = _STYLES[text.score_tone(of.score, of.max_score)]
    return Text(text.points(of.score), style), Text(f"/ {text.points(of.max_score)}", "dim")


def _outcome(task: TaskResult, part: Part) -> Text:
    verdicts = {rule.value: finding.verdict for rule, finding in task.rules.items()}
    if verdict := verdicts.get(part.name):
        return Text(text.verdict_label(verdict), _STYLES[text.tone(verdict)])
    reason = part_reason(task, part)
    failed = Counter(c.verdict for c in task.cases if c.verdict is not CaseVerdict.ACCEPTED)
    if part.name == "answers" and failed and not task.step:
        tallies = [
            Message("summary.tally", verdict=text.verdict_label(verdict), count=count)
            for verdict, count in failed.items()
        ]
        reason = Message("summary.with_tallies", reason=reason, tallies=tallies)
    elif part.name == "speed" and task.speed and task.speed.doubt:
        reason = Message("summary.not_counted")
    return _plain(reason, _STYLES[text.score_tone(part.score, part.max_score)])


def _title(fix: Fix) -> Text:
    about = Message("summary.about", tasks=fix.tasks, cost=fix.cost_label)
    return Text.assemble(_plain(fix.title, "bold"), " ", _plain(about, "dim"))


def _explain(screen: Screen, fix: Fix) -> None:
    first, message = fix.symptoms[0], fix.message
    if (case := first.case) and case.verdict is not CaseVerdict.LOAD_ERROR and not first.task.step:
        message = Message("summary.in_case", case=case.name, message=message)
    screen.line(_plain(message), 2)
    if fix.remark:
        screen.line(_plain(fix.remark), 2)
    if case and case.crash and case.crash.detail:
        screen.line(_plain(case.crash.detail, "dim"), 2)
    for cause in filter(None, (fix.diagnosis, *(advice.message for advice in fix.advice))):
        screen.line(_plain(cause), 2)
    if fix.pointer:
        screen.gap()
        _quote(screen, fix.pointer, fix.result.sources)
    if hint := sentences(fix.hint, *(advice.hint for advice in fix.advice)):
        screen.gap()
        screen.line(_plain(Message("summary.what_to_do", hint=hint)), 2)


def _quote(screen: Screen, pointer: Pointer, sources: tuple[Source, ...]) -> None:
    """As `file:line`, which editors and terminals make a link of."""
    place = _plain(f"{file_label(pointer.file)}:{pointer.line}", "cyan")
    screen.line(Text.assemble(place, "  ", _plain(pointer.label)), 2)
    lines = next((plain_lines(source) for source in sources if source.name == pointer.file), [])
    numbers = excerpt(lines, pointer.line, pointer.first, pointer.last)
    code = dedent("\n".join(text.clip(lines[n - 1].expandtabs(4), 200) for n in numbers))
    for number, line in zip(numbers, code.split("\n"), strict=False):
        mark, style = (">", "bold") if number == pointer.line else (" ", "dim")
        margin = f"  {mark} {number:>{len(str(numbers[-1]))}} | "
        screen.line(Text(text.visible(line), style), first=Text(margin, style))
