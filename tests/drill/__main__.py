import os
import secrets
import shutil
import signal
import sys
import tempfile
from pathlib import Path
from random import Random
from types import SimpleNamespace

import click

from judge.course.startup import setup
from tests.drill.deployment import Deployment

_SOME = click.IntRange(min=2)


@click.command(context_settings={"show_default": True, "help_option_names": ["-h", "--help"]})
@click.option("--embedded", is_flag=True, help="`judge serve` alone: SQLite and local workers.")
@click.option("--submissions", type=_SOME, default=300)
@click.option("--students", type=_SOME, default=100)
@click.option("--seconds", type=_SOME, default=60, help="Over which the submissions arrive.")
@click.option(
    "--rounds", type=click.IntRange(min=0), default=2,
    help="How often each fault strikes. 0 measures receipts and throughput instead.",
)  # fmt: skip
@click.option(
    "--practice", type=click.IntRange(min=0),
    help="Practice runs that flood the queue first; at most 3 for each student. Default: one each, "
    "or none with `--rounds 0`.",
)  # fmt: skip
@click.option("--problem", help="Grade this problem's samples, and not the drill's light task.")
@click.option("--seed", type=int, help="Repeats the arrivals and the plan of faults of a run.")
def drill(**chosen):
    """Submit a deadline's burst while things die, and exit 0 only if nothing was lost.

    `--short` alone runs a small drill of each mode.
    """
    options = SimpleNamespace(**chosen)
    if options.practice is None:
        options.practice = options.students if options.rounds else 0
    if options.practice > 3 * options.students:
        raise click.UsageError("A student may have only 3 practice runs in the queue.")
    seed = secrets.randbelow(10**6) if options.seed is None else options.seed
    folder = Path(tempfile.mkdtemp(prefix="judge-drill-"))
    print(
        f"{'Embedded' if options.embedded else 'RQ'}: {options.submissions} submissions from "
        f"{options.students} students in {options.seconds} s, seed {seed}. Logs: {folder}",
        flush=True,
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Deployment(folder, options.embedded) as deployment:
        deployment.start()
        os.environ.update(deployment.environment)
        setup()
        from tests.drill.night import Night

        night = Night(options, deployment, Random(seed))
        night.run()
        if not (options.rounds or options.practice) and not night.failures:
            night.measure(folder)
    if night.failures:
        for command in deployment.commands:
            lines = [line for line in command.log.read_text().splitlines() if " INFO " not in line]
            print(f"--- {command.log}", *lines[-60:], sep="\n")
        sys.exit(1)
    shutil.rmtree(folder)


drill(prog_name=".ci/drill")
