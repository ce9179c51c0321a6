"""`judge new`"""

from pathlib import Path

import click

from judge.cli.options import locale_option
from judge.core.messages import Message
from judge.kinds import KINDS
from judge.problems.loading import PROBLEM_FILE, load_problem
from judge.problems.schema import spelt


@click.command(name="new", short_help="Scaffold a problem of your own.")
@click.argument("words", metavar="KIND DIR", nargs=-1)
@click.option("--from", "original", metavar="PROBLEM", help="Start from a copy of this problem.")
@locale_option
def command(words: tuple[str, ...], original: str | None) -> None:
    """Write a working problem into DIR, for you to edit.

    KIND is coloring, queens, sudoku, csp or custom. With --from it may be left out.
    """
    from judge.authoring.scaffold import template, write_problem
    from judge.core.text import visible
    from judge.files.documents import suggest

    if len(words) != 2 and not (original and len(words) == 1):
        raise click.UsageError(Message("command.new_usage"))
    kind = spelt(words[0]) if len(words) == 2 else None
    if kind is not None and kind not in KINDS:
        raise click.UsageError(
            Message("command.not_a_kind", name=repr(words[0]), remedy=suggest(kind, KINDS))
        )
    problem = load_problem(original) if original else None
    if problem and kind not in (None, problem.kind):
        raise click.UsageError(
            Message("command.other_kind", name=str(original), its=problem.kind, asked=str(kind))
        )

    folder = Path(words[-1])
    for name in write_problem(problem.files if problem else template(KINDS[str(kind)]), folder):
        click.echo(visible(Message("command.wrote", path=str(folder / name))))
    click.echo(
        visible(
            Message("command.edit_then_verify", file=str(folder / PROBLEM_FILE), folder=str(folder))
        )
    )
