"""`judge demo`: grade the bundled samples."""

from contextlib import ExitStack
from pathlib import Path, PurePosixPath

import click
from rich.console import Console

from judge.classroom.pages import IndexRow, render_index
from judge.cli.options import locale_option, sandbox_option, seed_option
from judge.core.messages import Message, translated
from judge.grading.grader import grade
from judge.grading.samples import sample_submission
from judge.problems.loading import bundled_problems, load_problem
from judge.reports.html import render_report
from judge.reports.summary import first_fix
from judge.reports.terminal import progress_line
from judge.sandbox.choose import NoSandbox, open_sandbox
from judge.sandbox.toolchains import NoToolchain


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
    with ExitStack() as stack:
        try:
            sandbox = stack.enter_context(open_sandbox(sandbox_name))
        except NoSandbox:
            console.print(Message("command.demo_without_sandbox"))
            sandbox = stack.enter_context(open_sandbox("none"))
        console.print(Message("doctor.sandbox", name=sandbox.name))
        progress = stack.enter_context(progress_line(console))
        for problem in map(load_problem, bundled_problems()):
            for sample in problem.samples:
                name = PurePosixPath(sample.path).name
                submission = sample_submission(problem, sample)
                try:
                    result = grade(problem, submission, sandbox, seed, progress)
                except NoToolchain:
                    skipped = Message("command.demo_no_compiler")
                    console.print(f"{problem.name:13} {name:16} {skipped}")
                    continue
                link = f"{problem.name}-{name.replace('.', '-')}.html"
                (out / link).write_text(render_report(result, student=name), encoding="utf-8")
                rows.append(IndexRow(name, sample.description, link, result))
                fix = first_fix(result)
                score = f"{result.score:g}/{result.max_score:g}"
                title = translated(fix.title) if fix else ""
                console.print(f"{problem.name:13} {name:16} {score:>9}  {title}")
    (out / "index.html").write_text(
        render_index("judge demo", rows, intro=Message("command.demo_intro")), encoding="utf-8"
    )
    console.print(Message("command.open", path=str(out / "index.html")))
