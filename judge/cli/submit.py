"""`judge submit`."""

import json
import os
import sys
from pathlib import Path

import click

from judge.cli.options import asked_locale, locale_option
from judge.core.messages import Message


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
@click.option(
    "--practice", is_flag=True, help="Try the code on the visible cases. Uses no attempt."
)
@click.option("--wait/--no-wait", default=True, help="Wait for the result, or stop at the receipt.")
@click.option("--json", "as_json", is_flag=True, help="Print the API's answer and nothing else.")
@locale_option
def command(
    assignment: str,
    path: Path,
    attachments: tuple[tuple[str, Path], ...],
    practice: bool,
    wait: bool,
    as_json: bool,
) -> None:
    """Hand in a file, folder or zip on the course site.

    Every file is sent and kept. A document alone is attached to your last attempt.

    ASSIGNMENT_URL is the address of the assignment's page. The personal token, from your Account
    page, is read from JUDGE_TOKEN or asked for. The exit code is that of `judge check`.
    """
    from rich.console import Console

    from judge.core.errors import JudgeError
    from judge.course.api.answers import is_attachment, receipt_lines, report_lines
    from judge.course.api.client import Client
    from judge.course.api.local_files import files_to_send, left_out
    from judge.reports.terminal import progress_line

    if practice and attachments:
        raise click.UsageError(Message("practice.no_attachments"))
    client = Client(assignment, asked_locale(), practice=practice)
    files = files_to_send(path)
    if skipped := left_out(path, files):
        click.echo(Message("submit.not_sent", names=skipped), err=True)
    if client.is_unencrypted:
        click.echo(Message("submit.unencrypted"), err=True)
    try:
        answer = client.submit(_token(), files, attachments)
        click.echo("\n".join(receipt_lines(answer)), err=as_json)
        wait = wait and not is_attachment(answer)
        if wait:
            with progress_line(Console(stderr=True)) as progress:
                answer = client.wait(answer, progress)
    except JudgeError as error:
        # The usual words, that nothing was graded, may be untrue here.
        click.echo(error, err=True)
        sys.exit(3)

    if as_json:
        click.echo(json.dumps(answer))
    if answer["state"] == "fault" and not is_attachment(answer):
        click.echo(Message("practice.judge_fault" if practice else "submit.judge_fault"), err=True)
        sys.exit(3)
    if wait:
        if not as_json:
            click.echo("\n".join(["", *report_lines(answer)]))
        sys.exit(0 if answer["result"]["score"] >= answer["result"]["max_score"] else 1)


def _token() -> str:
    if token := os.environ.get("JUDGE_TOKEN", "").strip():
        return token
    if not sys.stdin.isatty():
        raise click.UsageError(Message("submit.no_token"))
    return str(click.prompt(Message("command.token"), hide_input=True, err=True)).strip()
