"""For a lab report: the time and tries of the student's own code, beside the reference's.

Only visible cases are in it, whoever reads it, since these files are made to be passed on.
"""

import base64
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from judge.files.sheets import write_sheet
from judge.grading.result import CaseResult, Result
from judge.reports.environment import environment

_COLUMNS = (
    "task", "case", "verdict", "cpu_seconds", "tries", "reference_cpu_seconds", "reference_tries",
)  # fmt: skip
_REPORT_ROWS = 60
_MOST_TICKS = 4


@dataclass(frozen=True)
class Row:
    task: str
    case: CaseResult


@dataclass(frozen=True)
class Axis:
    """Logarithmic, from one power of ten to another."""

    low: int
    high: int
    step: int

    @classmethod
    def over(cls, values: Iterable[float | None]) -> "Axis":
        powers = [math.log10(value) for value in values if value] or [0]
        low = math.floor(min(powers))
        span = max(math.ceil(max(powers)) - low, 1)
        step = math.ceil(span / _MOST_TICKS)
        return cls(low, low + step * math.ceil(span / step), step)

    def place(self, value: float) -> float:
        """From 0 to 1."""
        return (math.log10(value) - self.low) / (self.high - self.low)

    @property
    def ticks(self) -> list[float]:
        return [10.0**power for power in range(self.low, self.high + 1, self.step)]


def cases(result: Result) -> list[list[Row]]:
    """For each input, the tasks that ran on it: those are the variants to compare."""
    found: dict[object, list[Row]] = {}
    for task in (task for task in result.tasks if not task.step):
        for case in (case for case in task.cases if case.is_experiment):
            found.setdefault((case.name, case.instance), []).append(Row(task.name, case))
    return list(found.values())


def experiment_files(result: Result) -> dict[str, bytes]:
    """By name. Empty if the code ran on no visible case."""
    groups = cases(result)
    return {"experiments.csv": _csv(groups), "experiments.svg": _svg(groups)} if groups else {}


def experiments_card(result: Result) -> Markup:
    """For the report, which holds the files themselves so that it needs no server."""
    groups = cases(result)
    if not groups:
        return Markup()
    fits = sum(map(len, groups)) <= _REPORT_ROWS
    template = environment().get_template("report/experiments.html")
    return Markup(
        template.render(
            groups=groups if fits else [],
            csv=fits and _address("text/csv", _csv(groups)),
            svg=fits and _address("image/svg+xml", _svg(groups)),
            milliseconds=milliseconds,
        )
    )


def milliseconds(seconds: float) -> str:
    """Finer than elsewhere in a report, since small cases take less than one."""
    value = seconds * 1000
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def _csv(groups: Sequence[Sequence[Row]]) -> bytes:
    rows = (
        (
            *(row.task, row.case.name, str(row.case.verdict)),
            *(row.case.cpu_seconds, row.case.nodes),
            *(row.case.reference_cpu_seconds, row.case.reference_nodes),
        )
        for group in groups
        for row in group
    )
    return write_sheet([_COLUMNS, *rows])


def _svg(groups: Sequence[Sequence[Row]]) -> bytes:
    shown = [row.case for group in groups for row in group]
    times = Axis.over(t for case in shown for t in (case.cpu_seconds, case.reference_cpu_seconds))
    tries = Axis.over(n for case in shown for n in (case.nodes, case.reference_nodes))
    template = environment().get_template("report/experiments_plot.html")
    verdicts = {case.verdict for case in shown}
    return template.render(
        groups=groups, count=len(shown), times=times, tries=tries, verdicts=verdicts
    ).encode()


def _address(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"
