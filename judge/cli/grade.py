from pathlib import Path
from typing import Any

import click

from judge.classroom.processes import default_count
from judge.cli import JUDGE_FAULT
from judge.cli.options import locale_option, problem_argument, sandbox_option
from judge.core.messages import Message
from judge.files.text import EncodingError, codec_name

_LAYOUTS = (
    "auto", "plain", "sections", "canvas", "moodle", "blackboard", "brightspace", "gradescope"
)  # fmt: skip


def _known_encoding(
    _context: click.Context, _option: click.Parameter, name: str | None
) -> str | None:
    try:
        return name and codec_name(name)
    except EncodingError as error:
        raise click.BadParameter(error.message) from None


@click.command("grade")
@problem_argument
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    required=True,
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where results go. Use the same folder again to resume or to regrade.",
)
@click.option(
    "--jobs",
    metavar="N",
    type=click.IntRange(1, 60),
    default=default_count,
    show_default="one per core, up to 8",
    help="How many submissions to grade at once.",
)
@sandbox_option
@click.option(
    "--seed",
    type=int,
    show_default="a secret one, kept in DIR",
    help="Draws the probes, the timed instances and the generated cases.",
)
@click.option(
    "--layout",
    type=click.Choice(_LAYOUTS, case_sensitive=False),
    default="auto",
    show_default=True,
    help="How the files in PATH are named.",
)
@click.option(
    "--gradebook",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A Canvas gradebook or Moodle worksheet, to fill in as DIR/gradebook-filled.csv.",
)
@click.option("--column", metavar="NAME", default="", help="The gradebook's column to fill in.")
@click.option(
    "--scale/--no-scale",
    default=True,
    show_default=True,
    help="Scale scores to the points that the gradebook's column is out of.",
)
@click.option(
    "--encoding",
    metavar="NAME",
    callback=_known_encoding,
    show_default="detected",
    help="The encoding of the gradebook, of overrides.csv, and of zip names that declare none: "
    "gbk or cp1252, for example.",
)
@click.pass_context
@locale_option
def command(context: click.Context, /, layout: str, **options: Any) -> None:
    """Grade a class.

    PATH is a download from Canvas, Moodle, Blackboard, Brightspace or Gradescope, or a folder or
    zip with one file, folder or archive for each student. Exits 0 when everyone has a result,
    whatever the marks.
    """
    from judge.classroom.command import grade_class
    from judge.classroom.run import Request
    from judge.classroom.students import Layout

    if options["column"] and not options["gradebook"]:
        raise click.UsageError(Message("command.column_alone"))
    request = Request(layout=None if layout == "auto" else Layout(layout), **options)
    if grade_class(request).not_graded:
        context.exit(JUDGE_FAULT)
