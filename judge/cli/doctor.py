from collections.abc import Iterable
from typing import TYPE_CHECKING

import click
from rich.cells import cell_len, set_cell_size

from judge.cli import JUDGE_FAULT
from judge.cli.options import locale_option, sandbox_option
from judge.core.messages import Message

if TYPE_CHECKING:
    from judge.sandbox.doctor import Finding

_HEALTH_COLUMNS = 9
_COLORS = {"ok": "green", "repaired": "yellow", "FAILED": "red", "skipped": "yellow"}


@click.command("doctor")
@sandbox_option
@click.pass_context
@locale_option
def command(context: click.Context, sandbox_name: str) -> None:
    """Try each limit of the sandbox, and each language, for real. Repair damaged files.

    Exits 0 when the sandbox is fit for grading, and 3 when it is not. Only Python is required.
    """
    from contextlib import ExitStack

    from judge.core.errors import JudgeError
    from judge.sandbox.choose import open_sandbox
    from judge.sandbox.doctor import examine
    from judge.sandbox.supervised import SupervisedSandbox

    with ExitStack() as stack:
        try:
            sandbox = stack.enter_context(open_sandbox(sandbox_name))
        except JudgeError as error:
            click.echo(error, err=True)
            context.exit(JUDGE_FAULT)
        click.echo(Message("doctor.sandbox", name=sandbox.name))
        if isinstance(sandbox, SupervisedSandbox) and sandbox.passed_over:
            click.echo(Message("doctor.passed_over", reason=sandbox.passed_over))
        fit = show(examine(sandbox))
    click.echo(Message("doctor.fit" if fit else "doctor.unfit"))
    context.exit(0 if fit else JUDGE_FAULT)


def show(findings: Iterable["Finding"]) -> bool:
    """Print each as it comes, and say whether none failed."""
    fit = True
    for finding in findings:
        fit &= finding.health != "FAILED"
        health = Message(f"doctor.health_{finding.health.lower()}")
        column = set_cell_size(health, max(_HEALTH_COLUMNS, cell_len(health) + 1))
        click.echo(f"  {click.style(column, _COLORS[finding.health])}{finding.title}")
        for line in finding.note.splitlines():
            click.echo(click.wrap_text(line, 100, " " * 11, " " * 11))
    return fit
