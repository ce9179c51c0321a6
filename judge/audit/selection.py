"""Chooses maps as probes by running the near misses on them."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import count, islice
from random import Random

from judge.audit.near_misses import NearMiss, near_misses
from judge.audit.readings import Reading
from judge.audit.rules import readings_of
from judge.audit.simulation import catches
from judge.audit.space import Space, State, View
from judge.problems.instances import MapInstance, Point, palette
from judge.problems.planar import Edge, neighbor_rows, plant, to_map, triangulation
from judge.problems.terms import Goal, Rule

_CATCHES = 6
"""Probes that must catch each near miss under each reading, and under each of the tie-breaks."""
_TIE_BREAKS = (0, 1, 2)
# Whatever is required, a solver must be seen to succeed and to retreat: (colours, solvable).
_ALWAYS = {(3, False): 6, (3, True): 3, (4, True): 3}
_MAX_CANDIDATES = 1500
# After this many candidates only rare catches are missing, and a find is used again relabelled.
_PATIENCE = 40
_MAX_SOLUTIONS = 150
_LARGEST = 22

_Shape = tuple[list[Point], list[Edge], int]


def choose_maps(goal: Goal, rules: Collection[Rule], seed: int) -> list[MapInstance]:
    random = Random(f"{seed}/probes")
    sorts = Counter(_ALWAYS)
    needs = {
        miss: Counter(dict.fromkeys(readings_of(miss.rule, (View.LEGAL, View.ARCS)), _CATCHES))
        for miss in near_misses(rules, is_board=False)
    }
    chosen = []
    for number, (points, edges, colors) in enumerate(islice(_shapes(random), _MAX_CANDIDATES)):
        if not sorts and not needs:
            break
        for _ in range(1 if number < _PATIENCE else _CATCHES // 2):
            instance = to_map(points, edges, palette(colors), random)
            root = State(Space(instance))
            if goal is not Goal.ONE and any(
                islice(root.space.solutions(root.legal), _MAX_SOLUTIONS, None)
            ):
                break
            sort = Counter([(colors, root.solution() is not None)]) & sorts if sorts else Counter()
            caught = {miss: _always_caught(miss, rules, goal, root, needs[miss]) for miss in needs}
            if not sort and not any(caught.values()):
                break
            chosen.append(instance)
            sorts -= sort
            needs = {miss: left for miss in needs if (left := needs[miss] - Counter(caught[miss]))}
    return sorted(chosen, key=lambda instance: len(instance.regions))


def _always_caught(
    miss: NearMiss, rules: Collection[Rule], goal: Goal, root: State, wanted: Collection[Reading]
) -> Collection[Reading]:
    """The readings under which it is caught however it breaks its ties."""
    for tie_break in _TIE_BREAKS:
        found = catches(miss, rules, goal, root, tie_break, wanted)
        wanted = [reading for reading, violations in found.items() if violations]
        if not wanted:
            break
    return wanted


def _shapes(random: Random) -> Iterator[_Shape]:
    """Connected planar graphs: small ones first, since they make the clearest counterexamples."""
    for number in count():
        size = min(7 + number, random.randint(_LARGEST - 8, _LARGEST))
        points, edges = triangulation(size, random)
        rows = neighbor_rows(size, edges)
        yield points, _thinned(size, edges, 0.1, random), 4
        for _ in range(1 if number < 8 else 3):
            planted = plant(rows, 3, random)
            yield points, [(a, b) for a, b in edges if planted[a] != planted[b]], 3
            yield points, _thinned(size, edges, random.uniform(0.05, 0.25), random), 3


def _thinned(size: int, edges: list[Edge], share: float, random: Random) -> list[Edge]:
    """Drops only borders that a third region bridges, so the map stays connected."""
    around = [set(row) for row in neighbor_rows(size, edges)]
    for a, b in random.sample(edges, round(share * len(edges))):
        if around[a] & around[b]:
            around[a].remove(b)
            around[b].remove(a)
    return [(a, b) for a, b in edges if b in around[a]]
