"""A comparison as a terminal table, a CSV file, a chart and a page."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from markupsafe import Markup
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from judge.authoring.compare import Comparison, Figure, Measure, Row, Spread
from judge.core import text
from judge.core.locales import ENGLISH, using_locale
from judge.core.messages import Message, sentences, translated
from judge.core.terms import Goal
from judge.files.sheets import write_sheet
from judge.reports.environment import environment, standalone_page

_MOST_TICKS = 5
_TINY_SECONDS = 1e-6


def comparison_files(comparison: Comparison) -> dict[str, bytes]:
    chart = _chart(comparison)
    body = (
        environment()
        .get_template("authoring/compare.html")
        .render(
            comparison=comparison,
            title=_title(comparison),
            outcome=_outcome(comparison),
            chart=chart,
            groups=_groups(comparison),
            headings=_headings(),
            figure=_figure,
            extent=_extent,
        )
    )
    page = standalone_page(_title(comparison), body, styles=["authoring/compare.css"])
    return {
        "compare.html": page.encode(),
        "compare.svg": chart.encode(),
        "compare.csv": write_sheet(_sheet(comparison)),
    }


def print_comparison(comparison: Comparison, console: Console) -> None:
    console.print(Text(text.visible(_title(comparison)), "bold"))
    console.print(Text(_outcome(comparison)))
    table = Table(box=box.HORIZONTALS, pad_edge=False, collapse_padding=True, show_edge=False)
    table.add_column(Message("compare.method"), overflow="fold")
    first, *others = _headings().values()
    for heading in (first, Message("compare.least_to_most"), *others):
        table.add_column(heading, justify="right", overflow="fold")
    for _, rows in _groups(comparison):
        for row in rows:
            nodes, checks, time = (_figure(row.spread(each).median, each) for each in Measure)
            extent = Text(_extent(row.spread(Measure.NODES), Measure.NODES), "dim")
            table.add_row(row.method.name, nodes, extent, checks, time)
        table.add_section()
    console.print()
    console.print(table)
    note = Message("compare.medians", count=comparison.experiment.runs)
    if any(row.stopped for row in comparison.rows):
        note = sentences(note, Message("compare.stopped"))
    console.print(Text(f"\n{note}"))


def _headings() -> dict[Measure, Message]:
    return {measure: Message(f"compare.heading_{measure}") for measure in Measure}


def _title(comparison: Comparison) -> str:
    experiment = comparison.experiment
    return Message("common.at", place=experiment.name, message=experiment.instance.describe())


def _outcome(comparison: Comparison) -> str:
    first = comparison.experiment.goal is Goal.ONE
    if comparison.solutions is None:
        return Message("compare.none_finished")
    if comparison.solutions == 0:
        return Message("compare.no_solution")
    if first:
        return Message("compare.first_solution")
    return Message("compare.all_solutions", count=comparison.solutions)


def _groups(comparison: Comparison) -> list[tuple[str, list[Row]]]:
    return [(name, list(rows)) for name, rows in groupby(comparison.rows, lambda r: r.method.group)]


def _number(value: float, measure: Measure) -> str:
    if measure is not Measure.SECONDS:
        return f"{value:,.0f}"
    return f"{value:.3g} s" if value >= 0.9995 else f"{value * 1000:.3g} ms"


def _figure(figure: Figure, measure: Measure) -> str:
    return (">" if figure.at_least else "") + _number(figure.value, measure)


def _extent(spread: Spread, measure: Measure) -> str:
    """Empty where there is no spread to tell of."""
    least, most = _figure(spread.least, measure), _figure(spread.most, measure)
    if least == most or spread.least.at_least:
        return ""
    return Message("compare.range", least=least, most=most)


def _sheet(comparison: Comparison) -> Iterator[list[str | float]]:
    figures = [f"{measure}_{of}" for measure in Measure for of in ("least", "median", "most")]
    yield ["method", "runs", "stopped", *figures]
    for row in comparison.rows:
        spreads = map(row.spread, Measure)
        values = [round(f.value, 6) for s in spreads for f in (s.least, s.median, s.most)]
        with using_locale(ENGLISH):  # Scripts find a row by it.
            name = translated(row.method.name)
        yield [name, len(row.trials), row.stopped, *values]


@dataclass(frozen=True)
class _Axis:
    """A logarithmic scale from one power of ten to another."""

    measure: Measure
    lowest: int
    highest: int

    @classmethod
    def spanning(cls, measure: Measure, rows: Sequence[Row]) -> "_Axis":
        powers = [_power(trial.value(measure), measure) for row in rows for trial in row.trials]
        lowest = math.floor(min(powers))
        return cls(measure, lowest, max(math.ceil(max(powers)), lowest + 1))

    def place(self, value: float) -> float:
        """From 0 at the left to 1 at the right."""
        return (_power(value, self.measure) - self.lowest) / (self.highest - self.lowest)

    def ticks(self) -> Iterator[tuple[float, str]]:
        stride = math.ceil((self.highest - self.lowest) / _MOST_TICKS)
        for power in range(self.lowest, self.highest + 1):
            label = "" if (power - self.lowest) % stride else self._label(power)
            yield self.place(10.0**power), label

    def _label(self, power: int) -> str:
        thousands, digits = divmod(power, 3)
        if self.measure is Measure.SECONDS:
            unit = {-2: " µs", -1: " ms"}.get(thousands)
            return f"{10**digits}{unit}" if unit else f"{10**power:,} s"
        return f"{10**digits}{('', 'k', 'M', 'G')[thousands]}"


def _power(value: float, measure: Measure) -> float:
    return math.log10(max(value, _TINY_SECONDS if measure is Measure.SECONDS else 1))


def _chart(comparison: Comparison) -> Markup:
    """A file of its own as well as a part of the page, so it carries its own colours."""
    axes = [_Axis.spanning(measure, comparison.rows) for measure in Measure]
    template = environment().get_template("authoring/compare.svg")
    return Markup(
        template.render(
            title=_title(comparison),
            groups=_groups(comparison),
            rows=comparison.rows,
            axes=axes,
            headings=_headings(),
            figure=_figure,
        )
    )
