"""Chooses maps as probes by running the near misses on them."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import count, islice
from random import Random

from judge.audit.near_misses import Inference, NearMiss, near_misses
from judge.audit.readings import ORDERING_RULES, Reading
from judge.audit.rules import readings_of
from judge.audit.simulation import catches
from judge.audit.space import Space, State, View
from judge.problems.instances import MapInstance, Point, palette
from judge.problems.planar import Edge, neighbor_rows, plant, to_map, triangulation
from judge.problems.terms import Goal, Rule

_CATCHES = 10
"""Wanted for each near miss under each reading, on average over tie-breaks, to be sure of five."""
_MOST_FROM_ONE_PROBE = 4
_TIE_BREAKS = 3
# Whatever is required, a solver must be seen to succeed and to retreat: (colours, solvable).
_ALWAYS = {(3, False): 6, (3, True): 3, (4, True): 2}
_MAX_SHAPES = 1200
# After this many shapes only rare catches are missing, so a find is used again, relabelled.
_PATIENCE = 8
_RELABELLINGS = 4
_MAX_SOLUTIONS = 150
_LARGEST = 24
# The share of borders dropped, by colours. Sparse maps tell more orders apart.
_THINNING = {3: (0.0, 0.25), 4: (0.25, 0.5)}

_Shape = tuple[list[Point], list[Edge]]


def choose_maps(goal: Goal, rules: Collection[Rule], seed: int) -> list[MapInstance]:
    """Four colours leave choices to get wrong; three lead to dead ends."""
    random = Random(f"{seed}/probes")
    misses = near_misses(rules, is_board=False)
    ordering = [miss for miss in misses if miss.rule in ORDERING_RULES]
    # Where a greedy search fails, so does one that never undoes its pruning.
    others = [m for m in misses if m not in ordering and m.inference is not Inference.NOT_UNDONE]
    chosen = [*_choose(4, ordering, goal, rules, random), *_choose(3, others, goal, rules, random)]
    return sorted(chosen, key=lambda instance: len(instance.regions))


def _choose(
    colors: int, misses: list[NearMiss], goal: Goal, rules: Collection[Rule], random: Random
) -> Iterator[MapInstance]:
    sorts = Counter({sort: wanted for sort, wanted in _ALWAYS.items() if sort[0] == colors})
    views = (View.LEGAL, View.ARCS)
    wanted = _CATCHES * _TIE_BREAKS
    needs = {miss: Counter(dict.fromkeys(readings_of(miss.rule, views), wanted)) for miss in misses}
    for number, shape in enumerate(islice(_shapes(colors, random), _MAX_SHAPES)):
        for _ in range(1 if number < _PATIENCE else _RELABELLINGS):
            if not sorts and not needs:
                return
            instance = to_map(*shape, palette(colors), random)
            root = State(Space(instance))
            # To mark a list of all solutions, the judge must know them.
            solutions = root.space.solutions(root.legal)
            found = len(list(islice(solutions, 1 if goal is Goal.ONE else _MAX_SOLUTIONS)))
            if found == _MAX_SOLUTIONS:
                break
            sort = Counter([(colors, bool(found))]) & sorts
            caught = {
                miss: _caught(miss, rules, goal, root, needs[miss])
                for miss in needs
                if found or not miss.gives_up
            }
            if not sort and not any(caught.values()):
                break
            yield instance
            sorts -= sort
            for miss, credit in caught.items():
                needs[miss] -= credit
            needs = {miss: left for miss, left in needs.items() if left}


def _caught(
    miss: NearMiss, rules: Collection[Rule], goal: Goal, root: State, wanted: Collection[Reading]
) -> Counter[Reading]:
    """Catches summed over tie-breaks, for the readings under which most tie-breaks are caught."""
    total: Counter[Reading] = Counter()
    escapes: Counter[Reading] = Counter()
    # The first run only sifts. It earns no credit, since a lucky one would flatter the probe.
    for tie_break in range(_TIE_BREAKS + 1):
        found = catches(miss, rules, goal, root, tie_break, wanted)
        if tie_break:
            total.update({each: min(n, _MOST_FROM_ONE_PROBE) for each, n in found.items()})
            escapes.update(each for each in found if not found[each])
        wanted = [each for each in found if (escapes[each] < 2 if tie_break else found[each])]
        if not wanted:
            break
    return Counter({reading: total[reading] for reading in wanted})


def _shapes(colors: int, random: Random) -> Iterator[_Shape]:
    """Connected planar graphs: small ones first, since they make the clearest counterexamples."""
    for number in count():
        size = min(7 + 4 * number, random.randint(_LARGEST - 6, _LARGEST))
        points, edges = triangulation(size, random)
        for _ in range(min(number + 1, 6)):
            if colors == 3:
                planted = plant(neighbor_rows(size, edges), colors, random)
                yield points, [(a, b) for a, b in edges if planted[a] != planted[b]]
            yield points, _thinned(size, edges, random.uniform(*_THINNING[colors]), random)


def _thinned(size: int, edges: list[Edge], share: float, random: Random) -> list[Edge]:
    """Drops only borders that a third region bridges, so the map stays connected."""
    around = [set(row) for row in neighbor_rows(size, edges)]
    for a, b in random.sample(edges, round(share * len(edges))):
        if around[a] & around[b]:
            around[a].remove(b)
            around[b].remove(a)
    return [(a, b) for a, b in edges if b in around[a]]
