"""`judge start`"""

from pathlib import Path

import click

from judge.cli.options import locale_option, problem_argument
from judge.core.messages import Message
from judge.core.terms import Language
from judge.problems.loading import PROBLEM_FILE
from judge.problems.model import Problem


@click.command(name="start", short_help="Write a problem's statement and starter files.")
@problem_argument
@click.argument(
    "folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path)
)
@click.option(
    "--language",
    "language_name",
    type=click.Choice(list(map(str, Language)), case_sensitive=False),
    help="The language of the starter.  [default: python, if the problem accepts it]",
)
@locale_option
def command(problem: Problem, folder: Path | None, language_name: str | None) -> None:
    """Write the statement and starter files of PROBLEM into DIR.

    DIR defaults to a folder named after the problem. No file is ever overwritten.
    """
    from judge.authoring.starting import STATEMENT_PAGE, start
    from judge.core.text import visible

    accepted = [language for language in Language if language in problem.languages]
    language = Language(language_name or accepted[0])
    if language not in accepted:
        raise click.UsageError(Message("command.language_refused", languages=accepted))
    folder = folder or _default_folder(problem, language)
    if (folder / PROBLEM_FILE).exists():
        raise click.UsageError(Message("command.holds_a_problem", folder=str(folder)))

    started = start(problem, language, folder)
    for name in started.written:
        click.echo(visible(Message("command.wrote", path=str(folder / name))))
    for name in started.kept:
        click.echo(visible(Message("command.kept", path=str(folder / name))))
    click.echo(visible(Message("command.begin_with", path=str(folder / STATEMENT_PAGE))))


def _default_folder(problem: Problem, language: Language) -> Path:
    """A submission is in one language, so each has a folder of its own."""
    folder = Path(problem.name if language is Language.PYTHON else f"{problem.name}-{language}")
    return Path(f"{folder}-starter") if (folder / PROBLEM_FILE).exists() else folder
