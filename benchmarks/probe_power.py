"""How often probes catch each near miss: `python -m benchmarks.probe_power [--seeds N]`.

It tries every set of rules that a colouring task may require, each on seeds of its own.
"""

import argparse
import sys
from collections import defaultdict
from itertools import count, product

from judge.audit.probes import power
from judge.problems.terms import Goal, Kind, Rule

ORDERS = [(), (Rule.FIXED_ORDER,), (Rule.MRV,), (Rule.DEGREE,), (Rule.MRV, Rule.DEGREE)]
VALUES = [(), (Rule.LCV,)]
INFERENCES = [(), (Rule.FORWARD_CHECKING,), (Rule.AC3,), (Rule.FORWARD_CHECKING, Rule.AC3)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=2, help="for each set of rules")
    parser.add_argument("--kind", type=Kind, default=Kind.COLORING)
    parser.add_argument("--goal", type=Goal, default=Goal.ONE)
    options = parser.parse_args()
    orders = ORDERS if options.kind is Kind.COLORING else ORDERS[:3]
    catches, seeds = defaultdict(list), count()
    for order, values, inference in product(orders, VALUES, INFERENCES):
        rules = (*order, *values, *inference)
        for _, seed in zip(range(options.seeds), seeds, strict=False):
            for name, caught in power(options.kind, options.goal, rules, seed).items():
                catches[name].append(caught)
                if caught < 5:
                    print(f"seed {seed}, {'+'.join(rules)}: {name} only {caught} times", flush=True)
    print(f"{next(seeds)} probe sets; each near miss under its luckiest reading and tie-break:")
    for name, counts in catches.items():
        print(f"{name:34} least {min(counts):4}, median {sorted(counts)[len(counts) // 2]:4}")
    sys.exit(min(map(min, catches.values())) < 5)


if __name__ == "__main__":
    main()
