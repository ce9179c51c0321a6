"""`judge export`"""

import secrets
from pathlib import Path

import click

from judge.cli.options import problem_argument
from judge.problems.model import Problem


@click.group(name="export")
def command() -> None:
    """Package a problem for a course system."""


@command.command()
@problem_argument
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The zip to write.  [default: NAME-gradescope.zip]",
)
@click.option(
    "--seed",
    type=int,
    help="Draws the hidden cases and the probes.  [default: that of the zip being replaced, "
    "or else a new secret one]",
)
def gradescope(problem: Problem, out: Path | None, seed: int | None) -> None:
    """Write an autograder zip for PROBLEM, with its own copy of the judge."""
    from judge.authoring.gradescope.package import autograder_zip, earlier_seed
    from judge.reports.text import visible

    out = out or Path(f"{problem.name}-gradescope.zip")
    earlier = earlier_seed(out)
    seed = next(each for each in (seed, earlier, secrets.randbits(48)) if each is not None)
    out.write_bytes(autograder_zip(problem, seed))
    click.echo(visible(f"Wrote {out}. Upload it under Configure Autograder."))
    click.echo(f"Its seed is {'still ' * (seed == earlier)}{seed}. Keep both from students.")
