"""Writes judge/kinds/sudoku/bred_puzzles.json: `python -m benchmarks.breed_puzzles`.

For each rule it keeps adding puzzles until every near miss of the rule is caught often enough.
A new puzzle comes from hill climbing on the simulated near miss that is caught least. Puzzles in
the file are kept, so after a new near miss or reading this only adds what is missing.

`python -m benchmarks.probe_power --kind sudoku` checks the result with other tie-breaks.
"""

import argparse
import json
from collections import Counter
from copy import copy
from functools import cache
from itertools import islice
from math import inf
from random import Random

from benchmarks.puzzle_trees import cells_of, climb, mutated, propagated, sparse_puzzle, subtrees
from judge.audit.model.packed import Pruning, packed_model
from judge.audit.model.state import State
from judge.audit.probes.faulty_solvers import faulty_solvers
from judge.audit.probes.simulation import catches
from judge.audit.rules.counting import readings_of
from judge.core.terms import Goal, Rule
from judge.kinds.sudoku.generation import full_grid, solutions
from judge.kinds.sudoku.grid import grid_of
from judge.kinds.sudoku.instance import Puzzle
from judge.kinds.sudoku.probes import BRED_FILE, bred_key

CATCHES, MOST_FROM_ONE, MOST_FOR_A_RULE = 9, 4, 14
MOST_EMPTY = 48
"""So that a solver finishes, or shows its choices, well before the cut-off."""
MOST_SOLUTIONS = 24
"""For the puzzles of `backtracking`, which also serve the goal `all` in full."""
ORDERS = [(), (Rule.FIXED_ORDER,), (Rule.MRV,), (Rule.DEGREE,), (Rule.MRV, Rule.DEGREE)]
# The start of every task's probes: how many, and the score of a strong solver's tree on them.
DEAD_ENDS = (
    (2, lambda t: (0 < t.solutions <= MOST_SOLUTIONS) * t.traps**3 / max(t.empty, 20)),
    (2, lambda t: (not t.solutions) / max(t.empty, 12)),
    (3, lambda t: (not t.solutions) * min(t.dead_ends, 6) / max(t.empty, 22) ** 2),
)
WITHOUT_PAIRS = 3
MOST_FOR_LCV, PIGEONHOLES = 36, 5
"""On 9×9. Its rare near misses are each caught about once on a puzzle."""
FOUR_DIGITS = (".....5678" + "9........" + "...9.....").ljust(81, ".")
"""Five cells of a row share four digits."""
TIMED, TIMED_TRIES = 3, range(80, 300)
TIMED_BESIDE = 40
"""The tries on the puzzle without guesses that is timed beside each of these."""


def root_of(grid, cells):
    """Packing the constraints again for each puzzle would cost more than the simulations."""
    model = copy(packed_model(Puzzle("." * len(cells), grid.diagonal)))
    model.instance = Puzzle(cells, grid.diagonal)
    model.givens = model.instance.givens
    for cell, value in model.givens.items():
        model.initial &= ~model.fields[cell] | model.bit(cell, value)
    return State(model)


def caught(faulty, root, tie_breaks):
    """Under each reading, on average."""
    readings, total = readings_of(faulty.miss.rule, root.model.features), Counter()
    for tie_break in tie_breaks:
        total.update(catches(faulty, Goal.ONE, root, tie_break, readings, MOST_FROM_ONE))
    return {reading: total[reading] / len(tie_breaks) for reading in readings}


def faulty_for(rule):
    clashing = {Rule.FIXED_ORDER: {Rule.MRV, Rule.DEGREE}, Rule.MRV: {Rule.FIXED_ORDER}}
    clashing[Rule.DEGREE] = clashing[Rule.MRV]
    tasks = [{rule, *order} for order in ORDERS if not clashing.get(rule, set()) & {*order}]
    found = (each for task in tasks for each in faulty_solvers(task, Puzzle))
    return [each for each in dict.fromkeys(found) if each.miss.rule is rule]


def most_empty(faulty):
    """Weights change the order of values only where domains differ widely in size."""
    return MOST_EMPTY + 8 * faulty.miss.rare


def variation(grid, cells, faulty, random):
    """A puzzle near this one, or without `cells` a new one. It may be of no use."""
    if cells:
        digits = mutated(grid, Puzzle(cells).digits, random, random.randint(1, 8))
    elif faulty.miss.rare:
        digits = mutated(grid, full_grid(grid, random), random, grid.size**2 * 4 // 5)
    else:
        digits = sparse_puzzle(grid, random)
    if faulty.miss.needs_dead_ends:
        trees = [tree for tree in subtrees(grid, digits, random) if tree.dead_ends]
        usable = [t.cells for t in trees if t.solutions <= MOST_SOLUTIONS or faulty.miss.stale]
        return random.choice(usable[-3:]) if usable else None
    while (masks := propagated(grid, digits)) and cells_of(masks).count(".") > most_empty(faulty):
        cell = random.choice([cell for cell, mask in enumerate(masks) if mask.bit_count() > 1])
        digits[cell] = random.choice([d + 1 for d in range(grid.size) if masks[cell] >> d & 1])
    return masks and cells_of(masks)


def best_against(grid, faulty, start, steps, random):
    enough = 0.9 if faulty.miss.gives_up else (0.5 if faulty.miss.rare else 0.75) * MOST_FROM_ONE

    @cache
    def score(cells):
        root = root_of(grid, cells)
        if faulty.miss.rule is Rule.BACKTRACKING and too_many_solutions(root):
            return 0
        # A quick look first, since most variations catch nothing.
        if not min(caught(faulty, root, [20]).values()):
            return 0
        return min(caught(faulty, root, range(21, 27)).values()) - cells.count(".") / 1000

    best = max(start, key=score)
    for step in range(steps * (10 if faulty.miss.rare else 1)):
        if score(best) >= enough - 0.05:
            break
        cells = variation(grid, best if score(best) and step % 3 else None, faulty, random)
        if cells and 0 < cells.count(".") <= most_empty(faulty) and score(cells) >= score(best):
            best = cells
    return best if score(best) > 0.3 else None


def too_many_solutions(root):
    found = root.model.solutions(root.domains(Pruning.ARCS))
    return any(islice(found, MOST_SOLUTIONS, None))


def top_up(grid, rule, common, own, steps, random):
    """Adds to `own`. Every task has the `common` puzzles too."""
    totals = {faulty: Counter() for faulty in faulty_for(rule)}

    def count(cells):
        root = root_of(grid, cells)
        for faulty, total in list(totals.items()):
            total.update(caught(faulty, root, random.sample(range(100, 999), 3)))
            if min(total.values()) >= CATCHES:
                del totals[faulty]

    for cells in own + common:
        count(cells)
    short = {}
    most = MOST_FOR_LCV if rule is Rule.LCV and grid.size == 9 else MOST_FOR_A_RULE
    while totals and len(own) < most:
        faulty = min(totals, key=lambda each: min(totals[each].values()))
        # One that is there already may come again: it is disguised anew each time.
        start = [cells for cells in own + common if own.count(cells) < 3] or common
        if cells := best_against(grid, faulty, start, steps, random):
            own.append(cells)
            count(cells)
        else:
            short[faulty] = totals.pop(faulty)
    print(f"  {rule}: empty cells", *(cells.count(".") for cells in own), flush=True)
    for faulty, total in (short | totals).items():
        rules = "+".join(sorted(faulty.rules))
        print(f"    {faulty.miss.name} in {rules}: only {min(total.values()):.1f} catches")


def without_pairs(grid, random):
    """Every empty cell has three digits or more: nowhere else does MRV differ from "any pair"."""
    while True:
        masks = propagated(grid, mutated(grid, full_grid(grid, random), random, 64))
        if masks and 2 not in map(int.bit_count, masks):
            cells = cells_of(masks)
            if any(solutions(grid, Puzzle(cells).digits)):
                return cells


def pigeonholes(grid, steps, random):
    """MRV has to try all of four digits. More givens make some rule out more than others."""
    misses = [each for each in faulty_for(Rule.LCV) if not each.miss.sorts]

    def candidate():
        digits = list(Puzzle(FOUR_DIGITS).digits)
        for cell in random.sample(range(27, 81), random.randint(3, 7)):
            digits[cell] = random.choice([d for d in grid.legal(digits, cell) if d < 4] or [0])
        return digits

    def score(digits):
        if min(len(grid.legal(digits, c)) for c, digit in enumerate(digits) if not digit) < 4:
            return 0
        root = root_of(grid, Puzzle.of(digits).cells)
        return min(min(caught(each, root, range(21, 25)).values()) for each in misses)

    return Puzzle.of(max((candidate() for _ in range(steps)), key=score)).cells


def tries_by_mrv(grid, digits, random):
    """How many tries refute a puzzle, up to a limit, if ties are broken at random."""
    empty = [cell for cell, digit in enumerate(digits) if not digit]
    pending, tries = [{cell: frozenset(grid.legal(digits, cell)) for cell in empty}], 0
    while pending and tries < TIMED_TRIES[-1]:
        left = pending.pop()
        cell = min(left, key=lambda each: len(left[each]) + random.random())
        for digit in left.pop(cell):
            pending.append(left | {p: left[p] - {digit} for p in grid.peers[cell] if p in left})
            tries += 1
    return tries


def steadiness(grid, cells, runs):
    """Highest for a long search whose length hardly depends on its tie-breaks."""
    tries = [tries_by_mrv(grid, Puzzle(cells).digits, Random(run)) for run in range(runs)]
    if max(tries) >= TIMED_TRIES[-1]:  # Runs that were cut off would all look alike.
        return 0, min(tries), inf
    spread = (max(tries) + TIMED_BESIDE) / (min(tries) + TIMED_BESIDE)
    return min(*tries, TIMED_TRIES[0]) / spread**3, min(tries), spread


def timed(grid, steps, random):
    score = cache(lambda cells: steadiness(grid, cells, 5)[0])
    trees = [
        climb(grid, lambda t: not t.solutions and score(t.cells), steps, random)
        for _ in range(3 * TIMED)
    ]
    # Five runs flatter a lucky puzzle, so the final choice takes many.
    ranked = sorted(
        ((steadiness(grid, tree.cells, 60), tree.cells) for tree in trees), reverse=True
    )
    for (_, fewest, spread), cells in ranked[:TIMED]:
        print(f"  {cells.count('.')} empty: at least {fewest} tries, spread {spread:.2f}")
    return [cells for _, cells in ranked[:TIMED]]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=200, help="mutations for each puzzle")
    parser.add_argument("--only", default="", help="a part of a name such as '9x9 diagonal/mrv'")
    options = parser.parse_args()
    bred, steps = json.loads(BRED_FILE.read_text()), options.steps
    for grid in (grid_of(size, diagonal) for size in (9, 4) for diagonal in (False, True)):
        known = bred.setdefault(bred_key(grid), {})
        for part in (*Rule, "timed"):
            if options.only not in (name := f"{bred_key(grid)}/{part}"):
                continue
            print(name)
            own, random = known.setdefault(part, []), Random(name)
            if part == "timed":
                own += [] if own or grid.size == 4 else timed(grid, steps // 2, random)
            elif part is Rule.BACKTRACKING:
                scores = [] if own else [score for count, score in DEAD_ENDS for _ in range(count)]
                own += [climb(grid, score, steps, random).cells for score in scores]
                added = own[sum(count for count, _ in DEAD_ENDS) :]
                del own[len(own) - len(added) :]
                top_up(grid, part, own, added, steps, random)
                own += added
            else:
                # With diagonals, so sparse a grid can take any solver very long.
                if part is Rule.MRV and grid is grid_of(9, False):
                    have = sum(cells.count(".") > MOST_EMPTY for cells in own)
                    own += [without_pairs(grid, random) for _ in range(WITHOUT_PAIRS - have)]
                if part is Rule.LCV and grid.size == 9:
                    have = sum(cells.startswith(FOUR_DIGITS[:27]) for cells in own)
                    own += [pigeonholes(grid, steps, random) for _ in range(PIGEONHOLES - have)]
                top_up(grid, part, known[Rule.BACKTRACKING], own, steps, random)
            BRED_FILE.write_text(json.dumps(bred, indent=1) + "\n")


if __name__ == "__main__":
    main()
