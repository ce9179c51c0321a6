"""How often probes catch each near miss: `python -m benchmarks.probe_power [--seeds N]`.

It tries every set of rules that a task may require, each on seeds of its own.
"""

import argparse
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from statistics import median

from judge.audit.probes.power import PLENTY, power
from judge.audit.probes.provider import probes
from judge.core.terms import Goal, Rule
from judge.kinds import KINDS

ORDERS = [(), (Rule.FIXED_ORDER,), (Rule.MRV,), (Rule.DEGREE,), (Rule.MRV, Rule.DEGREE)]
VALUES = [(), (Rule.LCV,)]
INFERENCES = [(), (Rule.FORWARD_CHECKING,), (Rule.AC3,), (Rule.FORWARD_CHECKING, Rule.AC3)]


def measure(options, numbered):
    seed, rules = numbered
    start = time.process_time()
    size = len(probes(KINDS[options.kind], options.goal, rules, seed))
    seconds = time.process_time() - start
    found = power(KINDS[options.kind], options.goal, rules, seed)
    for name, caught in found.items():
        if caught < 5:
            print(f"seed {seed}, {'+'.join(rules)}: {name} only {caught} times", flush=True)
    return found, size, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=2, help="for each set of rules")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--kind", choices=KINDS, default="coloring")
    parser.add_argument("--goal", type=Goal, default=Goal.ONE)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    orders = ORDERS if not KINDS[options.kind].instance_type.all_are_neighbors else ORDERS[:3]
    rule_sets = [sum(parts, ()) for parts in product(orders, VALUES, INFERENCES)] * options.seeds
    with ProcessPoolExecutor(options.jobs) as pool:
        measured = pool.map(partial(measure, options), enumerate(rule_sets, options.first_seed))
        powers, sizes, seconds = zip(*measured, strict=True)
    print(
        f"{len(sizes)} sets of {min(sizes)} to {max(sizes)} probes, chosen in a median of "
        f"{median(seconds):.1f} s, at worst {max(seconds):.1f} s. Catches, counted up to {PLENTY}:"
    )
    for name in dict.fromkeys(name for found in powers for name in found):
        counts = [found[name] for found in powers if name in found]
        print(f"{name:34} least {min(counts):4}, median {median(counts):4.0f}")
    sys.exit(min(min(found.values()) for found in powers) < 5)


if __name__ == "__main__":
    main()
