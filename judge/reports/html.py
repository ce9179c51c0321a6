"""The full report: a file that stands alone, or a fragment for a page of the course site."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from judge.audit.findings import Advice
from judge.grading.result import Result
from judge.reports.budget import Budget
from judge.reports.environment import environment, standalone_page
from judge.reports.listing import Comments, Listing, folded
from judge.reports.source import line_anchor
from judge.reports.summary import Fix, fixes
from judge.reports.text import points, shorten

STYLES = ("report/report.css",)
SCRIPTS = ("report/replay.js",)

# With the styles, the script and the fixed text these stay under 500 kB. The source comes last and
# gets whatever the others leave.
_CONTENT_BYTES = 400_000
_FIXES_BYTES = 170_000
_ADVICE_BYTES = 20_000
_REPLAYS_BYTES = 100_000
_TASKS_BYTES = 70_000


def render_report(result: Result, *, student: str = "", staff: bool = False) -> str:
    """One self-contained HTML file. Hidden cases and the seed are for `staff` only."""
    score = f"{points(result.score)} / {points(result.max_score)}"
    title = " · ".join(shorten(part, 80) for part in (student, result.title, score) if part)
    body = render_body(result, student=student, staff=staff)
    return standalone_page(title, body, styles=STYLES, scripts=SCRIPTS)


def render_body(
    result: Result,
    *,
    student: str = "",
    staff: bool = False,
    comments: Comments | None = None,
    heading: bool = True,
    source: bool = True,
) -> Markup:
    """The report as a `<div class="report">`, for a page that loads base.css, STYLES and SCRIPTS.

    `comments` are set under their lines of the source. A page turns `heading` off if it has its own
    title and score, and `source` off if it lists the source itself, under `line_anchor`'s ids.
    """
    if not staff:
        result = result.for_student()
    comments = comments or {}
    listing = Listing(result.sources)
    context = {"result": result, "listing": listing, "line_anchor": line_anchor, "folded": folded}
    explain: Any = environment().get_template("report/fixes.html").make_module(context)
    tabulate: Any = environment().get_template("report/tasks.html").make_module(context)

    found = fixes(result)
    fix_cards = Budget(_FIXES_BYTES).take(explain.card(fix, n) for n, fix in enumerate(found, 1))
    shown = found[: len(fix_cards)]
    advice = _distinct_advice(result)
    advice_cards = Budget(_ADVICE_BYTES).take(
        explain.advice(each, n) for n, each in enumerate(advice, 1)
    )
    for n, fix in enumerate(shown, 1):
        if fix.place:
            listing.note(fix.place, f"fix-{n}", f"Fix {n}: {fix.title}")
    for n, each in enumerate(advice[: len(advice_cards)], 1):
        if each.line:
            listing.note((each.file, each.line), f"advice-{n}", "Advice")

    links = _links(shown)
    task_cards = Budget(_TASKS_BYTES).take(
        tabulate.card(task, n, links) for n, task in enumerate(result.tasks, 1)
    )
    replay_cards: list[Markup] = []

    budget = Budget(_CONTENT_BYTES)
    budget.take([*fix_cards, *advice_cards, *task_cards, *replay_cards])
    files = listing.files(budget, comments) if source else None
    return Markup(
        environment()
        .get_template("report/body.html")
        .render(
            context,
            student=student,
            staff=staff,
            heading=heading,
            fixes=found,
            fix_cards=fix_cards,
            advice=advice,
            advice_cards=advice_cards,
            task_cards=task_cards,
            replay_cards=replay_cards,
            files=files,
            comments=comments,
        )
    )


def _distinct_advice(result: Result) -> list[Advice]:
    """Advice repeats from task to task, with other figures in its message."""
    distinct: dict[Advice, Advice] = {}
    for task in result.tasks:
        for advice in task.advice:
            distinct.setdefault(replace(advice, message=""), advice)
    return list(distinct.values())


def _links(shown: Sequence[Fix]) -> dict[tuple[str, str, str], tuple[int, bool]]:
    """For each case, rule and speed that lost points: which fix, and whether that says it all."""
    links = {}
    for number, fix in enumerate(shown, 1):
        for symptom in (*fix.symptoms, *fix.consequences):
            row = ("case", symptom.case.name) if symptom.case else ("part", symptom.rule or "speed")
            told = symptom.message == fix.message or symptom in fix.consequences
            links[symptom.task.name, *row] = number, told
    return links
