"""`judge verify`"""

from dataclasses import replace

import click

from judge.cli import WRONG_CALL
from judge.cli.options import locale_option, sandbox_option, seed_option, use_problem_locale
from judge.core.errors import JudgeError


@click.command(name="verify", short_help="Prove a problem sound and fair.")
@click.argument("name", metavar="PROBLEM")
@sandbox_option
@seed_option
@locale_option
def command(name: str, sandbox_name: str, seed: int) -> None:
    """Report every fault of PROBLEM, with its file, line and remedy.

    Exits 0 if it is sound and fair, and 2 if it is not.
    """
    from rich.console import Console

    from judge.authoring.outcome import Verification
    from judge.authoring.verification_view import print_verification
    from judge.authoring.verify import verify
    from judge.problems.loading import read_problem
    from judge.reports.terminal import progress_line
    from judge.sandbox.choose import open_sandbox

    problem, flaws = read_problem(name)
    if problem:
        use_problem_locale(problem)
    found = Verification()
    if problem and problem.tasks:
        try:
            with open_sandbox(sandbox_name) as box, progress_line(Console(stderr=True)) as progress:
                found = verify(problem, box, seed, progress)
        except JudgeError:
            if flaws:
                print_verification(Verification(flaws), Console())
            raise
    found = replace(found, flaws=(*flaws, *found.flaws))
    print_verification(found, Console())
    if found.flaws:
        raise click.exceptions.Exit(WRONG_CALL)
