"""Breeds maps that catch the rarest near misses: `python -m benchmarks.breed_shapes [KEY ...]`.

It climbs from a random planar map by adding and dropping borders, and rewrites those entries of
judge/audit/bred_shapes.json. A key is NEAR_MISS/COLOURS. Run it when a new near miss makes probes
slow to choose.
"""

import json
import sys
from random import Random
from statistics import mean

from judge.audit.near_misses import NEAR_MISSES
from judge.audit.rules import readings_of
from judge.audit.shapes import BRED_FILE, LARGEST, bred_shapes, thinned
from judge.audit.simulation import catches
from judge.audit.space import Space, State
from judge.problems.instances import palette
from judge.problems.planar import to_map, triangulation
from judge.problems.terms import Goal, Rule

SHAPES, STEPS, MOST = 5, 150, 4
COMMON = {Rule.MRV, Rule.LCV, Rule.FORWARD_CHECKING}
RULE_SETS = [COMMON | {Rule.DEGREE}, COMMON | {Rule.DEGREE, Rule.AC3}, COMMON | {Rule.AC3}]


def strength(miss, colors, shape, random, runs):
    """Catches in one run, under the luckiest reading, with a little for the others to climb by."""
    scores = []
    for run in range(runs):
        root = State(Space(to_map(*shape, colors, random)))
        readings = readings_of(miss.rule, root.space.views)
        rules = RULE_SETS[run % len(RULE_SETS)]
        found = catches(miss, rules, Goal.ONE, root, random.randrange(1000), readings).values()
        scores.append(min(*found, MOST) + min(mean(found), MOST) / 4)
    return mean(scores)


def breed(miss, colors, random):
    size = random.randint(LARGEST - 8, LARGEST)
    points, possible = triangulation(size, random)
    starts = (thinned(size, possible, random.randrange(size), random) for _ in range(40))
    edges = max(starts, key=lambda each: strength(miss, colors, (points, each), random, 1))
    best = strength(miss, colors, (points, edges), random, 9)
    for _ in range(STEPS):
        changed = sorted({*edges, *random.sample(possible, 2)})
        changed = thinned(size, changed, random.randint(0, 2), random)
        if strength(miss, colors, (points, changed), random, 1) >= best * 0.8:
            score = strength(miss, colors, (points, changed), random, 6)
            # A lucky score must not stand for ever.
            edges, best = (changed, score) if score >= best else (edges, best * 0.99)
    return strength(miss, colors, (points, edges), random, 18), (points, edges)


def main():
    bred = dict(bred_shapes())
    for key in sys.argv[1:] or list(bred):
        name, count = key.split("/")
        colors = palette(int(count))
        miss = next(miss for miss in NEAR_MISSES if miss.name == name)
        random = Random(name)
        best = sorted((breed(miss, colors, random) for _ in range(SHAPES + 3)), reverse=True)[
            :SHAPES
        ]
        print(key, *(f"{score:.1f}" for score, _ in best), flush=True)
        bred[key] = [shape for _, shape in best]
        rows = (
            f'"{each}": [\n' + ",\n".join(json.dumps(s, separators=",:") for s in shapes) + "]"
            for each, shapes in bred.items()
        )
        BRED_FILE.write_text("{" + ",\n".join(rows) + "}\n")


if __name__ == "__main__":
    main()
