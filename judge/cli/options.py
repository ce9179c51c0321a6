"""Arguments and options that several commands share."""

import click

from judge.core.locales import ENGLISH, locales, set_default_locale
from judge.problems.loading import load_problem
from judge.problems.model import Problem

_ASKED = "judge.locale"


def _use_locale(context: click.Context, _param: click.Parameter, locale: str | None) -> None:
    context.meta[_ASKED] = locale
    set_default_locale(locale or ENGLISH)


def asked_locale() -> str | None:
    return click.get_current_context().meta.get(_ASKED)


def use_problem_locale(problem: Problem) -> Problem:
    """The problem's own `locale:` holds unless `--locale` was given."""
    set_default_locale(asked_locale() or problem.locale)
    return problem


def _load(_context: click.Context, _param: click.Parameter, name: str) -> Problem:
    return use_problem_locale(load_problem(name))


problem_argument = click.argument("problem", metavar="PROBLEM", callback=_load)

# Eager, so that a flaw in the problem is told in that language too.
locale_option = click.option(
    "--locale",
    type=click.Choice(locales(), case_sensitive=False),
    is_eager=True,
    expose_value=False,
    callback=_use_locale,
    help="The language of what people read. By default, the problem's `locale`, or English.",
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
