"""Breeds maps that catch the rarest near misses: `python -m benchmarks.breed_shapes [KEY ...]`.

It climbs from a random planar map by adding and dropping borders, and rewrites those entries of
judge/kinds/coloring/bred_shapes.json.
A key is NEAR_MISS/ORDER/GOAL, such as no_requeue/mrv/one; the order
is mrv or degree. Run it when a new near miss makes probes slow to choose.
"""

import argparse
import json
import math
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from statistics import mean

from judge.audit.model.packed import PackedModel
from judge.audit.model.state import State
from judge.audit.probes.faulty_solvers import FaultySolver
from judge.audit.probes.near_misses import NEAR_MISSES
from judge.audit.probes.selection import is_solvable
from judge.audit.probes.simulation import catches
from judge.audit.rules.counting import readings_of
from judge.core.terms import Goal, Rule
from judge.kinds.coloring.drawing.geometry import crosses, distance, hops
from judge.kinds.coloring.instance import palette
from judge.kinds.coloring.planar import neighbor_rows, to_map, triangulation
from judge.kinds.coloring.probes import BRED_FILE, LARGEST, LARGEST_FOR_ALL, bred_shapes, thinned

SHAPES, MOST = 5, 4
# A new border joins near regions and keeps clear of all others, so that the map still draws well.
NEAREST, ROOM = 9, 0.05
MRV = frozenset({Rule.MRV, Rule.LCV, Rule.FORWARD_CHECKING})
DEGREE = frozenset({Rule.DEGREE, Rule.LCV})
RULE_SETS = {
    "mrv": [MRV | {Rule.DEGREE}, MRV | {Rule.DEGREE, Rule.AC3}, MRV | {Rule.AC3}],
    "degree": [DEGREE, DEGREE | {Rule.AC3}, DEGREE | {Rule.FORWARD_CHECKING}],
}


def strength(solvers, goal, shape, random, runs):
    """Catches in one run, under the luckiest reading, with a little for the others to climb by."""
    scores = []
    for run in range(runs):
        solver = solvers[run % len(solvers)]
        root = State(
            PackedModel(to_map(*shape, palette(3 if solver.miss.needs_dead_ends else 4), random))
        )
        if not run and is_solvable(root, goal) is None:
            return -1
        readings = readings_of(solver.miss.rule, root.model.features)
        found = catches(solver, goal, root, random.randrange(1000), readings, MOST).values()
        scores.append(min(found) + mean(found) / 4)
    return mean(scores)


def mutated(points, edges, random):
    """With a border added between near regions in place of any that it crosses, or some dropped."""
    size = len(points)
    if random.random() < 0.4:
        return thinned(size, edges, random.randint(1, 2), random)
    a = random.randrange(size)
    near = sorted(range(size), key=lambda other: math.dist(points[a], points[other]))
    new = tuple(sorted((a, random.choice(near[1:NEAREST]))))
    at = [complex(*point) for point in points]
    changed = sorted({new, *(e for e in edges if not crosses(*(at[end] for end in (*e, *new))))})
    room = min(distance(at[v], at[new[0]], at[new[1]]) for v in range(size) if v not in new)
    connected = len(hops(neighbor_rows(size, changed), [0])) == size
    return changed if connected and room > ROOM else edges


def breed(key, steps, number):
    name, order, goal = key.split("/")
    largest = LARGEST if goal == Goal.ONE else LARGEST_FOR_ALL
    miss = next(miss for miss in NEAR_MISSES if miss.name == name)
    random = Random(f"{key}/{number}")
    points, possible = triangulation(random.randint(largest - 4, largest), random)
    solvers = [FaultySolver(miss, rules) for rules in RULE_SETS[order]]

    def rate(edges, runs):
        return strength(solvers, Goal(goal), (points, edges), random, runs)

    size = len(points)
    dropped = size if goal == Goal.ONE else size // 4
    starts = (thinned(size, possible, random.randrange(dropped), random) for _ in range(200))
    edges = max(starts, key=lambda each: rate(each, 3))
    best = rate(edges, 36)
    for _ in range(steps):
        changed = mutated(points, edges, random)
        if changed != edges and all(rate(changed, runs) >= best * 0.7 for runs in (3, 12)):
            score = rate(changed, 36)
            # A lucky score must not stand for ever.
            edges, best = (changed, score) if score >= best else (edges, best * 0.98)
        if best >= MOST:
            break
    return rate(edges, 72), (points, edges)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keys", nargs="*", metavar="KEY")
    parser.add_argument("--steps", type=int, default=1500, help="of each climb")
    options = parser.parse_args()
    bred = dict(bred_shapes())
    for key in options.keys or list(bred):
        with ProcessPoolExecutor() as pool:
            climbs = pool.map(partial(breed, key, options.steps), range(SHAPES + 3))
        best = sorted(climbs, reverse=True)[:SHAPES]
        print(key, *(f"{score:.1f}" for score, _ in best), flush=True)
        bred[key] = [shape for score, shape in best if score > 0]
        rows = (
            f'"{each}": [\n' + ",\n".join(json.dumps(s, separators=",:") for s in shapes) + "]"
            for each, shapes in bred.items()
        )
        BRED_FILE.write_text("{" + ",\n".join(rows) + "}\n")


if __name__ == "__main__":
    main()
