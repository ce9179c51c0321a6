"""`judge submit`."""

import json
import os
import sys
from pathlib import Path

import click


@click.command("submit")
@click.argument("assignment", metavar="ASSIGNMENT_URL")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--attach",
    "attachments",
    type=(str, click.Path(exists=True, dir_okay=False, path_type=Path)),
    multiple=True,
    metavar="ITEM FILE",
    help="A file for a hand-marked item, such as: --attach 'Lab report' report.pdf",
)
@click.option("--wait/--no-wait", default=True, help="Wait for the result, or stop at the receipt.")
@click.option("--json", "as_json", is_flag=True, help="Print the API's answer and nothing else.")
def command(
    assignment: str,
    path: Path,
    attachments: tuple[tuple[str, Path], ...],
    wait: bool,
    as_json: bool,
) -> None:
    """Hand in a file, folder or zip on the course site.

    ASSIGNMENT_URL is the address of the assignment's page. The personal token, from your Account
    page, is read from JUDGE_TOKEN or asked for. The exit code is that of `judge check`.
    """
    from rich.console import Console

    from judge.core.errors import JudgeError
    from judge.course.api.client import Client, receipt_lines
    from judge.grading.result import Result
    from judge.intake.submission import read_submission
    from judge.reports.terminal import print_result, progress_line
    from judge.reports.text import points

    client = Client(assignment)
    files = read_submission(path).files
    if client.is_unencrypted:
        click.echo("Warning: with http, the token travels unencrypted.", err=True)
    try:
        answer = client.submit(_token(), files, dict(attachments))
        click.echo("\n".join(receipt_lines(answer)), err=as_json)
        if wait:
            with progress_line(Console(stderr=True)) as progress:
                answer = client.wait(answer, progress)
    except JudgeError as error:
        # The usual words, that nothing was graded, may be untrue here.
        click.echo(error, err=True)
        sys.exit(3)

    if as_json:
        click.echo(json.dumps(answer))
    if answer["state"] == "fault":
        raise JudgeError("The submission is kept and used no attempt; staff can have it graded.")
    if wait:
        result = Result.from_json(json.dumps(answer["result"]))
        if not as_json:
            click.echo()
            # The site has already withheld what this reader may not see.
            print_result(result, Console(), staff=True)
            if answer["points"] != result.score:
                click.echo(f"After the late penalty or an override: {points(answer['points'])}")
        sys.exit(0 if result.score >= result.max_score else 1)


def _token() -> str:
    if token := os.environ.get("JUDGE_TOKEN", "").strip():
        return token
    if not sys.stdin.isatty():
        raise click.UsageError("Set JUDGE_TOKEN to the token from your Account page.")
    return str(click.prompt("Token", hide_input=True, err=True)).strip()
