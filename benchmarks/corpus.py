"""How often the verdicts are right: the corpus of tests/corpus, with and without its trace lines.

    python -m benchmarks.corpus [--seeds N] [--first-seed N] [--jobs N] [--only TEXT]

Exits 1 if a right solver is not `used`, a near miss is, or watching flips a verdict.
"""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from judge.core.terms import RuleVerdict
from judge.sandbox.choose import open_sandbox
from tests.corpus.catalog import trials
from tests.corpus.marking import Outcome, grade_trial, outcome, verdicts


def run_seed(seed, options):
    """A count of (row, column) pairs, with each disagreement printed as it is found."""
    counts = Counter()

    def note(trial, row, column, result=None):
        counts[row, column] += 1
        if result:
            print(f"seed {seed}: {trial.name}: {row}: {column}")
            for rule, found in result.rules.items():
                if (found.verdict is RuleVerdict.USED) == (rule in trial.breaks):
                    print(f"    {rule} {found.verdict}: {found.message}", flush=True)

    with open_sandbox(options.sandbox) as sandbox:
        for trial in chosen(options):
            traced = grade_trial(trial, sandbox, seed)
            judged = outcome(trial, traced)
            note(trial, trial.group, judged, None if judged is Outcome.AGREES else traced)
            if trial.group == "forgeries":
                continue  # With its trace lines gone, a forgery forges nothing.
            for rule in trial.breaks:
                note(trial, "broken rules", traced.rules[rule].verdict)
            if seed - options.first_seed < options.untraced_seeds:
                watched = grade_trial(trial, sandbox, seed, traced=False)
                change = compare(trial, traced, watched)
                note(trial, "no trace line", change, watched if change == "flipped" else None)
                if change == "unproven":
                    note(trial, "not followed", trial.solver)
    print(f"seed {seed} is done", file=sys.stderr, flush=True)
    return counts


def compare(trial, traced, watched):
    before, after = verdicts(trial, traced), verdicts(trial, watched)
    changed = [rule for rule in after if after[rule] is not before[rule]]
    if outcome(trial, watched) in (Outcome.ACCUSED, Outcome.FOOLED):
        return "flipped"
    # Any other change is to or from `unproven`.
    return "unproven" if changed else "same"


def chosen(options):
    return [trial for trial in trials() if options.only in f"{trial.group}/{trial.name}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1, help="seeds to run at once")
    parser.add_argument("--only", default="", help="trials whose name holds this text")
    parser.add_argument("--untraced-seeds", type=int, default=1, help="also run with no trace line")
    parser.add_argument("--sandbox", default="none", help="the corpus is the project's own code")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    with ProcessPoolExecutor(options.jobs) as pool:
        counts = sum(pool.map(partial(run_seed, options=options), seeds), Counter())

    solvers = Counter(group for group, _ in {(t.group, t.solver) for t in chosen(options)})
    print(f"\nSeeds {seeds[0]} to {seeds[-1]}; {len(chosen(options))} tasks; solvers:", end=" ")
    print(", ".join(f"{count} {group}" for group, count in solvers.most_common()))
    for row in dict.fromkeys([*solvers, "broken rules", "no trace line", "not followed"]):
        cells = Counter({column: count for (name, column), count in counts.items() if name == row})
        if cells:
            listed = ", ".join(f"{column} {count}" for column, count in cells.most_common())
            print(f"{row:>14}: {cells.total():5}: {listed}")
    return any(
        column != Outcome.AGREES if row in solvers else column == "flipped"
        for row, column in counts
    )


if __name__ == "__main__":
    sys.exit(main())
