"""Small slips in one solver, on every kind: `python -m benchmarks.slips [--seeds N]`.

Exits 1 if a right variant is not `used`, or a slip is on a kind whose probes the judge makes.
"""

import argparse
import sys
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from judge.sandbox.choose import open_sandbox
from tests.corpus.marking import Outcome, grade_source, outcome
from tests.corpus.slips import variants


def run_seed(seed, only):
    """Each trial with the verdict on its slip, or the outcome if it has none."""
    found = []
    with open_sandbox("none") as sandbox:
        for trial, source in variants():
            if only in trial.name:
                result = grade_source(source, trial, sandbox, seed)
                if (judged := outcome(trial, result)) is not Outcome.AGREES:
                    print(f"seed {seed}: {trial.name}: {judged}", flush=True)
                verdict = next((result.rules[rule].verdict for rule in trial.breaks), judged)
                found.append((trial, verdict, judged))
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1, help="seeds to run at once")
    parser.add_argument("--only", default="", help="variants whose name holds this text")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    with ProcessPoolExecutor(options.jobs) as pool:
        runs = pool.map(partial(run_seed, only=options.only), seeds)
        found = [each for run in runs for each in run]
    rows = defaultdict(Counter)
    for trial, verdict, _ in found:
        rows[trial.entry, "slips" if trial.breaks else "right"][verdict] += 1
    for (entry, sort), counts in rows.items():
        print(f"{entry:>10}, {sort}:", ", ".join(f"{name} {n}" for name, n in counts.most_common()))
    return any(
        judged is not Outcome.AGREES and not (trial.breaks and trial.kind == "custom")
        for trial, _, judged in found
    )


if __name__ == "__main__":
    sys.exit(main())
