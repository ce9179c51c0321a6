"""`judge check`: grade one submission."""

from pathlib import Path

import click
from rich.console import Console

from judge.cli.options import locale_option, problem_argument, sandbox_option, seed_option
from judge.core.errors import SubmissionError
from judge.core.messages import Message
from judge.grading.grader import grade, ungradable
from judge.grading.reference_times import with_reference_times
from judge.grading.result import Result
from judge.intake.submission import read_submission
from judge.problems.model import Problem
from judge.reports.terminal import print_result, progress_line
from judge.sandbox.choose import open_sandbox

_OUTPUT = click.Path(dir_okay=False, writable=True, allow_dash=True, path_type=Path)
_STDOUT = Path("-")


@click.command("check")
@problem_argument
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--json", "json_file", type=_OUTPUT, help="Write the result here; - prints it alone.")
@click.option("--html", "html_file", type=_OUTPUT, help="Write the full report here.")
@click.option(
    "--experiments",
    "experiments_folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a table and a plot of your code's time and tries into this folder.",
)
@click.option("--staff", is_flag=True, help="Show the inputs and output of hidden cases too.")
@sandbox_option
@seed_option
@locale_option
def command(
    problem: Problem,
    path: Path,
    json_file: Path | None,
    html_file: Path | None,
    experiments_folder: Path | None,
    staff: bool,
    sandbox_name: str,
    seed: int,
) -> None:
    """Grade one submission: a file, or a folder, zip or tar of them.

    Exits 0 for full marks, 1 for less, 2 for a wrong call or a broken problem, and 3 for a
    fault of the judge.
    """
    outputs = [file.resolve() for file in (json_file, html_file) if file]
    if len({*outputs, path.resolve()}) <= len(outputs):
        raise click.UsageError(Message("command.same_files"))
    with open_sandbox(sandbox_name) as sandbox, progress_line(Console(stderr=True)) as progress:
        try:
            submission = read_submission(path, problem.given_contents)
            result = grade(problem, submission, sandbox, seed, progress)
            if html_file or experiments_folder:
                result = with_reference_times(result, problem, sandbox)
        except SubmissionError as error:
            result = ungradable(problem, error, sandbox.name, seed)
    if not staff:
        result = result.for_student(keep_seed=True)
    if _STDOUT not in (json_file, html_file):
        print_result(result, Console())
    if json_file:
        _write(json_file, result.to_json() + "\n")
    if html_file:
        from judge.reports.html import render_report

        _write(html_file, render_report(result, staff=staff))
    if experiments_folder:
        _write_experiments(result, experiments_folder)
    click.get_current_context().exit(0 if result.score >= result.max_score else 1)


def _write_experiments(result: Result, folder: Path) -> None:
    from judge.reports.experiments import experiment_files

    files = experiment_files(result)
    if not files:
        click.echo(Message("practice.no_experiments"), err=True)
    for name, data in files.items():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
        click.echo(Message("command.wrote", path=str(folder / name)), err=True)


def _write(file: Path, text: str) -> None:
    if file == _STDOUT:
        click.echo(text.encode(), nl=False)
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    click.echo(Message("command.wrote", path=str(file)), err=True)
