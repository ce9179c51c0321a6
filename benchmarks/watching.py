"""What watching costs: CPU time on the probes with no trace line, against the same with one.

    python -m benchmarks.watching [--only TEXT] [--sandbox NAME]

Both runs are cut off after the same number of tries, so they make the same search.
"""

import argparse
from dataclasses import replace

from judge.audit.probes.provider import probes
from judge.grading.probing import run_probes
from judge.grading.watching import watch_probes
from judge.intake.submission import submission_from_files
from judge.problems.loading import load_problem
from judge.problems.model import Limits
from judge.sandbox.choose import open_sandbox
from tests.corpus.catalog import trials

PROBLEMS = {"coloring": "map-coloring", "queens": "queens", "sudoku": "sudoku"}
SOLVERS = ("sudoku_arcs", "arcs_deepcopy", "queens_arcs", "textbook_dict", "queens_append")


class Metered:
    """A session that adds up the CPU time of its runs."""

    def __init__(self, session):
        self._session, self.seconds = session, 0.0

    def run(self, call):
        run = self._session.run(call)
        self.seconds += run.cpu_seconds
        return run


def seconds(trial, sandbox, traced):
    task = load_problem(PROBLEMS[trial.kind]).tasks[0]
    task = replace(task, entry=trial.entry, goal=trial.goal, requires=trial.requires)
    chosen = [p for p in probes(task.kind, task.goal, task.requires, 0) if not p.random_seed]
    program = submission_from_files({"solver.py": trial.source(traced).encode()})
    with sandbox.open(program, Limits.memory_mb) as session:
        metered = Metered(session)
        if traced:
            run_probes(metered, task, chosen, slow_failures=1)
        elif not watch_probes(metered, task, chosen):
            raise SystemExit(f"{trial.name} was not followed")
    return metered.seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", default="", help="solvers whose name holds this text")
    parser.add_argument("--sandbox", default="none", help="the corpus is the project's own code")
    options = parser.parse_args()
    with open_sandbox(options.sandbox) as sandbox:
        for solver in (name for name in SOLVERS if options.only in name):
            trial = next(each for each in trials() if each.solver == solver)
            traced, watched = seconds(trial, sandbox, True), seconds(trial, sandbox, False)
            print(
                f"{solver:16} traced {traced:6.2f} s, watched {watched:6.2f} s:"
                f" {watched / traced:4.1f} times",
                flush=True,
            )


if __name__ == "__main__":
    main()
