"""`judge demo`: grade the bundled samples."""

from contextlib import closing
from pathlib import Path

import click
from rich.console import Console

from judge.classroom.demo import grade_samples, samples_of
from judge.classroom.pages import render_index
from judge.classroom.processes import default_count
from judge.cli.options import locale_option, sandbox_option, seed_option
from judge.core.messages import Message, translated
from judge.problems.loading import bundled_problems
from judge.reports.summary import first_fix
from judge.reports.terminal import progress_line
from judge.sandbox.choose import NoSandbox, open_sandbox


@click.command("demo")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="judge-demo",
    show_default=True,
    help="The folder for index.html and the reports.",
)
@sandbox_option
@seed_option
@locale_option
def command(out: Path, sandbox_name: str, seed: int) -> None:
    """Grade the bundled samples and write a report for each."""
    out.mkdir(parents=True, exist_ok=True)
    console = Console(highlight=False, markup=False, soft_wrap=True)
    rows = []
    try:
        with open_sandbox(sandbox_name) as sandbox:
            sandbox_name = sandbox.name
    except NoSandbox:
        console.print(Message("command.demo_without_sandbox"))
        sandbox_name = "none"
    console.print(Message("doctor.sandbox", name=sandbox_name))
    samples = samples_of(bundled_problems())
    grading = grade_samples(samples, sandbox_name, seed, default_count())
    with progress_line(console) as progress, closing(grading):
        for done, (job, row, report) in enumerate(grading, 1):
            progress(f"{done}/{len(samples)}")
            start = f"{job.problem:13} {job.name:16}"
            if row is None:
                console.print(f"{start} {Message('command.demo_no_compiler')}")
                continue
            (out / row.link).write_text(report, encoding="utf-8")
            rows.append(row)
            fix = first_fix(row.result)
            score = f"{row.result.score:g}/{row.result.max_score:g}"
            console.print(f"{start} {score:>9}  {translated(fix.title) if fix else ''}")
    (out / "index.html").write_text(
        render_index("judge demo", rows, intro=Message("command.demo_intro")), encoding="utf-8"
    )
    console.print(Message("command.open", path=str(out / "index.html")))
