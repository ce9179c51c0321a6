"""The full report: a file that stands alone, or a fragment for a page of the course site."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from judge.core.messages import Message, all_translated
from judge.core.terms import CaseVerdict, Rule
from judge.core.text import points, shorten
from judge.grading.result import CaseResult, Result, TaskResult
from judge.kinds import KINDS, kind_of
from judge.kinds.assets import asset_name
from judge.kinds.kind import Kind
from judge.kinds.scene import Scene
from judge.reports import excerpts
from judge.reports.budget import Budget
from judge.reports.environment import environment, standalone_page
from judge.reports.experiments import experiments_card
from judge.reports.listing import Comments, Listing
from judge.reports.losses import all_cases_right, breakdowns, part_reason
from judge.reports.replay import Playback, playback
from judge.reports.source import line_anchor
from judge.reports.summary import (
    Fix,
    file_notes,
    fixes,
    not_run_line,
    other_advice,
    staff_questions,
)

# With the styles, the script and the fixed text these stay under 500 kB. The source comes last and
# gets whatever the others leave.
_CONTENT_BYTES = 400_000
_FIXES_BYTES = 150_000
_ADVICE_BYTES = 20_000
_TASKS_BYTES = 70_000
_REPLAYS_BYTES = 160_000
_REPLAY_STEPS_BYTES = 60_000
_REPLAYS = 6
_VARIANTS = 3
_SHOWPIECE_VARIABLES = 30

_HELPERS = {
    "Scene": Scene,
    "asset_name": asset_name,
    "kind_of": kind_of,
    "call_text": excerpts.call_text,
    "folded": excerpts.folded,
    "telling_rows": excerpts.telling_rows,
    "line_anchor": line_anchor,
    "not_run_line": not_run_line,
    "all_cases_right": all_cases_right,
    "breakdowns": breakdowns,
    "part_reason": part_reason,
}


def styles(kinds: Iterable[Kind]) -> list[str]:
    """What a page must load to show reports on these kinds, as `scripts` says too."""
    return ["report/report.css", *dict.fromkeys(asset_name(kind, "figure.css") for kind in kinds)]


def scripts(kinds: Iterable[Kind]) -> list[str]:
    return [*dict.fromkeys(asset_name(kind, "replay.js") for kind in kinds), "report/replay.js"]


def render_report(
    result: Result, *, student: str = "", staff: bool = False, staff_panel: Markup | None = None
) -> str:
    """One self-contained HTML file. Hidden cases, the seed and the panel are for `staff` only."""
    score = f"{points(result.score)} / {points(result.max_score)}"
    title = " · ".join(shorten(part, 80) for part in (student, result.title, score) if part)
    body = render_body(result, student=student, staff=staff, staff_panel=staff_panel)
    kinds = [KINDS[result.kind]]
    return standalone_page(title, body, styles=styles(kinds), scripts=scripts(kinds))


def render_body(
    result: Result,
    *,
    student: str = "",
    staff: bool = False,
    staff_panel: Markup | None = None,
    hidden_cases: bool = False,
    comments: Comments | None = None,
    heading: bool = True,
    source: bool = True,
) -> Markup:
    """The report as a `<div class="report">`, for a page that loads base.css, `styles`, `scripts`.

    `comments` are set under their lines of the source. A page turns `heading` off if it has its own
    title and score, and `source` off if it lists the source itself, under `line_anchor`'s ids.
    With `hidden_cases`, a student sees whatever the result holds of those.
    """
    if not (staff or hidden_cases):
        result = result.for_student()
    result = all_translated(result)
    listing = Listing(result.sources)
    context = {**_HELPERS, "result": result, "kind": KINDS[result.kind], "listing": listing}
    context["staff"] = staff
    explain, tabulate, play = (_macros(name, context) for name in ("fixes", "tasks", "replay"))
    rules = [rule for rule in Rule if any(rule in task.rules for task in result.tasks)]

    playbacks = list(_playbacks(result.tasks))
    replay_cards = Budget(_REPLAYS_BYTES).take(
        play.card(task, each, n) for n, (task, each) in enumerate(playbacks, 1)
    )

    found = fixes(result)
    fix_cards = _fix_cards(explain, found, playbacks[: len(replay_cards)], listing)
    advice = other_advice(result, found)
    advice_cards = Budget(_ADVICE_BYTES).take(
        explain.advice(each, n) for n, each in enumerate(advice, 1)
    )
    for n, each in enumerate(advice[: len(advice_cards)], 1):
        if each.line:
            listing.note((each.file, each.line), f"advice-{n}", Message("summary.see_advice"))

    links = _links(found[: len(fix_cards)])
    insides = Budget(_TASKS_BYTES).take(tabulate.inside(task, links) for task in result.tasks)
    replays = {id(task): card for (task, _), card in zip(playbacks, replay_cards, strict=False)}
    task_cards = [
        tabulate.card(task, n, inside, replays.get(id(task)))
        for n, (task, inside) in enumerate(zip(result.tasks, insides, strict=False), 1)
    ]
    perfect = not found and result.score >= result.max_score
    praise = explain.full_marks(rules, _showpiece(result)) if perfect else Markup()

    budget = Budget(_CONTENT_BYTES)
    budget.take([praise, *fix_cards, *advice_cards, *task_cards])
    experiments = Markup().join(budget.take([experiments_card(result)]))
    body = environment().get_template("report/body.html")
    return Markup(
        body.render(
            context,
            student=student,
            staff_panel=staff_panel or "",
            heading=heading,
            rules=rules,
            searched=any(task.rules and not task.step for task in result.tasks),
            praise=praise,
            experiments=experiments,
            file_notes=file_notes(result),
            staff_questions=staff_questions(result),
            fixes=found[: len(fix_cards)],
            fix_cards=fix_cards,
            fixes_cut=len(found) - len(fix_cards),
            advice_cards=advice_cards,
            advice_cut=len(advice) - len(advice_cards),
            task_cards=task_cards,
            tasks_cut=len(result.tasks) - len(task_cards),
            files=listing.files(budget, comments or {}) if source else None,
            comments=comments or {},
        )
    )


def _macros(name: str, context: Mapping[str, object]) -> Any:
    return environment().get_template(f"report/{name}.html").make_module(dict(context))


def _playbacks(tasks: Sequence[TaskResult]) -> Iterator[tuple[TaskResult, Playback]]:
    replays = [(task, task.replay) for task in tasks if task.replay][:_REPLAYS]
    for task, replay in replays:
        if cut := playback(replay, _REPLAY_STEPS_BYTES // len(replays)):
            yield task, cut


def _fix_cards(
    explain: Any,
    found: Sequence[Fix],
    playbacks: Sequence[tuple[TaskResult, Playback]],
    listing: Listing,
) -> list[Markup]:
    """Each fix in full while there is room, and then without its evidence."""
    budget = Budget(_FIXES_BYTES)
    cards = []
    for number, fix in enumerate(found, 1):
        replays = (
            n
            for symptom in fix.symptoms
            for n, (task, each) in enumerate(playbacks, 1)
            if task is symptom.task and symptom.rule in each.broken
        )
        replay = next(replays, None)
        # Later fixes need room too, so variants go only where it is plentiful.
        variants = _VARIANTS if budget.left_bytes > _FIXES_BYTES / 2 else 0
        shown = [fix.symptoms[0], *fix.variants[:variants]]
        drafts = (explain.card(fix, number, shown[:n], replay) for n in (len(shown), 1, 0))
        if not (card := next(filter(budget.affords, drafts), None)):
            break
        cards.append(card)
        if fix.place:
            listing.note(
                fix.place,
                f"fix-{number}",
                Message("summary.fix_number", number=number, title=fix.title),
            )
    return cards


def _links(shown: Sequence[Fix]) -> dict[tuple[str, str, str], tuple[int, bool]]:
    """For each case, rule and speed that lost points: which fix, and whether that says it all."""
    links = {}
    for number, fix in enumerate(shown, 1):
        for index, symptom in enumerate((*fix.symptoms, *fix.consequences)):
            if symptom.over_budget and not (symptom.task.not_run and symptom.task.not_run.speed):
                continue
            case = symptom.case
            row = ("case", case.name) if case else ("part", symptom.rule or "speed")
            # A wrong answer that follows from a broken rule still has something of its own to say.
            is_wrong = case is not None and case.verdict is CaseVerdict.WRONG_ANSWER
            follows = index >= len(fix.symptoms) and bool(case or symptom.rule) and not is_wrong
            same_crash = bool(case and symptom.place and symptom.place == fix.place)
            told = follows or same_crash or symptom.message == fix.message
            links[symptom.task.name, *row] = number, told
    return links


def _showpiece(result: Result) -> CaseResult | None:
    """A right answer that is worth a picture."""
    cases = (case for task in result.tasks for case in task.cases if not case.hidden)
    return next(
        (c for c in cases if c.instance and 6 <= len(c.shown or ()) <= _SHOWPIECE_VARIABLES), None
    )
