"""How many verdicts are right for solvers written with no trace line: tests/corpus/untraced.

    python -m benchmarks.untraced [--seed N] [NAME...]

Exits 1 if a verdict is wrong. One that is `unproven` is neither right nor wrong.
"""

import argparse
import sys
from collections import Counter

from judge.core.terms import RuleVerdict
from judge.sandbox.choose import open_sandbox
from tests.corpus.catalog import untraced_trials
from tests.corpus.marking import grade_trial, verdicts


def mark(verdict, broken):
    if verdict is RuleVerdict.UNPROVEN:
        return "unproven"
    return "right" if (verdict is RuleVerdict.VIOLATED) == broken else "wrong"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=[""], help="solvers whose path holds one")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sandbox", default="none", help="the corpus is the project's own code")
    options = parser.parse_args()
    chosen = [
        trial
        for trial in untraced_trials()
        if any(name in f"{trial.group}/{trial.solver}" for name in options.names)
    ]
    counts, wholly_right = Counter(), 0
    with open_sandbox(options.sandbox) as sandbox:
        for trial in chosen:
            result = grade_trial(trial, sandbox, options.seed)
            marks = {
                rule: mark(verdict, rule in trial.breaks)
                for rule, verdict in verdicts(trial, result).items()
            }
            counts.update(marks.values())
            missed = [rule for rule in marks if marks[rule] != "right"]
            wholly_right += not missed
            print(f"{trial.solver}: {len(marks) - len(missed)} of {len(marks)}", flush=True)
            for rule in missed:
                print(f"    {rule} is {marks[rule]}: {result.rules[rule].message}", flush=True)
    listed = ", ".join(f"{counts[name]} {name}" for name in ("right", "unproven", "wrong"))
    print(f"\nSeed {options.seed}; {counts.total()} verdicts: {listed}")
    print(f"{wholly_right} of {len(chosen)} tasks are wholly right")
    return counts["wrong"] > 0


if __name__ == "__main__":
    sys.exit(main())
