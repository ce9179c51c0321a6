"""A verification in the terminal: the evidence, then the faults, which stay in sight."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from rich.console import Console
from rich.table import Table
from rich.text import Text

from judge.audit.probes.power import PLENTY
from judge.authoring.outcome import CaseCost, Verification
from judge.core import text
from judge.core.errors import Flaw
from judge.core.messages import Message


def print_verification(verification: Verification, console: Console) -> None:
    _print_table(
        console,
        Message("verify.title_costs"),
        ("task", "case", "nodes", "estimate", "limit"),
        (_hardest(list(costs)) for _, costs in groupby(verification.costs, lambda cost: cost.task)),
    )
    _print_table(
        console,
        Message("verify.title_power"),
        ("task", "near_misses"),
        ((task, _catches(catches)) for task, catches in verification.power.items()),
    )
    _print_table(
        console,
        Message("verify.title_samples"),
        ("solver", "score", "expected"),
        (
            (
                sample.name,
                f"{text.points(sample.score)} / {text.points(sample.max_score)}",
                Message("verify.as_expected" if sample.as_expected else "verify.not_as_expected"),
            )
            for sample in verification.samples
        ),
    )
    if verification.packages:
        console.print(Text(Message("packages.installed", names=list(verification.packages))))
    _print_flaws(console, verification.warnings, "verify.warnings", "yellow")
    _print_flaws(console, verification.flaws, "verify.faults", "red")
    if not verification.flaws:
        console.print(Text(Message("verify.sound"), "bold green"))


def _hardest(costs: Sequence[CaseCost]) -> tuple[str, ...]:
    cost = max(costs, key=lambda cost: cost.seconds)
    code = "verify.nodes" if cost.finished else "verify.nodes_over"
    nodes = Message(code, fewest=cost.fewest_nodes, most=cost.most_nodes)
    estimate = text.duration(cost.seconds)
    if not cost.finished:
        estimate = Message("verify.time_over", time=estimate)
    return cost.task, cost.case, nodes, estimate, f"{cost.limit_seconds:g} s"


def _catches(catches: Mapping[str, int]) -> str:
    weakest_first = sorted(catches, key=catches.__getitem__)
    times = {name: f"{n}+" if n >= PLENTY else n for name, n in catches.items()}
    return Message("common.comma").join(
        f"{text.near_miss_label(name)} ({times[name]})" for name in weakest_first
    )


def _print_table(
    console: Console, title: str, header: Sequence[str], rows: Iterable[Sequence[str]]
) -> None:
    table = Table(box=None, header_style="dim", padding=(0, 0, 0, 2))
    for heading in header:
        table.add_column(Message(f"verify.column_{heading}"), overflow="fold")
    for row in rows:
        table.add_row(*(Text(text.visible(cell)) for cell in row))
    if table.row_count:
        console.print(Text(title, "bold"), table, "")


def _print_flaws(console: Console, flaws: Sequence[Flaw], heading: str, style: str) -> None:
    if not flaws:
        return
    console.print(Text(Message(heading, count=len(flaws)), f"bold {style}"))
    for flaw in sorted(flaws, key=lambda flaw: (flaw.file, flaw.line or 0)):
        # Unwrapped, so that an editor can jump to file:line and a search finds the words.
        console.print(Text(text.visible(str(flaw))), soft_wrap=True)
    console.print()
