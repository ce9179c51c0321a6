"""Arguments and options that several commands share."""

import click

from judge.problems.loading import load_problem

problem_argument = click.argument(
    "problem", metavar="PROBLEM", callback=lambda _context, _param, value: load_problem(value)
)

sandbox_option = click.option(
    "--sandbox",
    "sandbox_name",
    type=click.Choice(["auto", "docker", "bubblewrap", "none"], case_sensitive=False),
    default="auto",
    show_default=True,
    help="Where solvers run. 'none' has no isolation: use it for your own code only.",
)

seed_option = click.option(
    "--seed",
    type=int,
    default=0,
    show_default=True,
    help="Draws the probes, the timed instances and the generated cases.",
)
