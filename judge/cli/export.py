"""`judge export`"""

import secrets
from contextlib import suppress
from pathlib import Path

import click

from judge.cli.options import locale_option, problem_argument
from judge.core.messages import Message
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
@locale_option
def gradescope(problem: Problem, out: Path | None, seed: int | None) -> None:
    """Write an autograder zip for PROBLEM, with its own copy of the judge."""
    from judge.authoring.gradescope.package import autograder_zip, earlier_seed
    from judge.core.text import visible

    out = out or Path(f"{problem.name}-gradescope.zip")
    earlier = earlier_seed(out)
    seed = next(each for each in (seed, earlier, secrets.randbits(48)) if each is not None)
    data = autograder_zip(problem, seed)
    # The earlier zip may be the only record of the seed, so a failed write must leave it whole.
    draft = out.with_name(f"{out.name}.{secrets.token_hex(4)}.draft")
    try:
        draft.write_bytes(data)
        draft.replace(out)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        message = Message("gradescope.cannot_write", path=str(out), reason=str(error.strerror))
        raise click.UsageError(visible(message)) from error
    click.echo(visible(Message("gradescope.wrote", path=str(out))))
    click.echo(
        Message("gradescope.same_seed" if seed == earlier else "gradescope.new_seed", seed=seed)
    )
