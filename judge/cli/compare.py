"""`judge compare`"""

from pathlib import Path

import click

from judge.cli.options import locale_option, sandbox_option, use_problem_locale
from judge.core.messages import Message


@click.command(name="compare", short_help="Measure what each heuristic saves.")
@click.argument("subject", metavar="SUBJECT")
@click.option("--colors", type=click.IntRange(1, 100), help="How many, for a map.  [default: 4]")
@click.option("--diagonal", is_flag=True, help="For a Sudoku whose diagonals are units too.")
@click.option("--case", help="Which case, for a problem.  [default: its largest public one]")
@click.option(
    "--goal",
    type=click.Choice(["one", "all"], case_sensitive=False),
    default="one",
    show_default=True,
    help="Stop at the first solution, or find them all.",
)
@click.option(
    "--runs",
    type=click.IntRange(1, 1000),
    default=15,
    show_default=True,
    help="Random tie-breaks for each method.",
)
@click.option(
    "--max-nodes",
    type=click.IntRange(1, 10**8),
    default=100_000,
    show_default=True,
    help="The budget of one run.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="Draws the tie-breaks.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="comparison",
    show_default=True,
    help="The folder for compare.html, compare.svg and compare.csv.",
)
@sandbox_option
@locale_option
def command(
    subject: str,
    case: str | None,
    goal: str,
    runs: int,
    max_nodes: int,
    seed: int,
    out: Path,
    sandbox_name: str,
    **options: object,
) -> None:
    """Run the reference with and without each heuristic, and chart nodes, checks and time.

    SUBJECT is a problem, a bundled map, a map file, a csp file, the number of queens, the cells of
    a Sudoku, or a file of Sudokus, of which the first is taken.
    """
    from rich.console import Console

    from judge.authoring.compare import Experiment, compare
    from judge.authoring.compared_case import case_to_compare, names_a_problem
    from judge.authoring.comparison_views import comparison_files, print_comparison
    from judge.core.terms import Goal
    from judge.kinds import KINDS
    from judge.problems.loading import load_problem
    from judge.reports.terminal import progress_line

    if names_a_problem(subject):
        problem = use_problem_locale(load_problem(subject))
        name, instance = case_to_compare(problem, case, seed, sandbox_name)
    else:
        # The first kind takes whatever no later one does, and says what is wrong with it.
        found = (kind.subject(subject, options) for kind in reversed(KINDS.values()))
        instance = next(filter(None, found))
        name = Path(subject).stem if any(map(str.isalpha, subject)) else instance.kind

    out.mkdir(parents=True, exist_ok=True)
    experiment = Experiment(name, instance, Goal(goal), runs, max_nodes, seed)
    with progress_line(Console(stderr=True)) as progress:
        comparison = compare(experiment, progress)
    for name, data in comparison_files(comparison).items():
        (out / name).write_bytes(data)
    print_comparison(comparison, Console())
    click.echo(Message("compare.wrote", path=str(out / "compare.html")))
