"""Chooses maps as probes by running the near misses on them."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain, islice
from random import Random

from judge.audit.near_misses import Inference, NearMiss, near_misses
from judge.audit.readings import ORDERING_RULES, Reading
from judge.audit.rules import readings_of
from judge.audit.shapes import Shape, bred_shapes, random_shapes
from judge.audit.simulation import catches
from judge.audit.space import Space, State, View
from judge.problems.instances import MapInstance, palette
from judge.problems.planar import to_map
from judge.problems.terms import Goal, Rule

# Catches wanted for each near miss under each reading, on average over tie-breaks, to be sure of
# five. Where the rules leave the order of variables open, more of a catch is luck.
_CATCHES = 12
_CATCHES_IN_FREE_ORDER = 18
_MOST_FROM_ONE_PROBE = 4
_TIE_BREAKS = 3
# Whatever is required, a solver must be seen to succeed and to retreat: (colours, solvable).
_ALWAYS = {(3, False): 6, (3, True): 3, (4, True): 2}
_MAX_SHAPES = 1200
# After this many shapes only rare catches are missing, so a find is used again, relabelled.
_PATIENCE = 6
_RELABELLINGS = 4
_MAX_SOLUTIONS = 150


def choose_maps(goal: Goal, rules: Collection[Rule], seed: int) -> list[MapInstance]:
    """Four colours leave choices to get wrong; three lead to dead ends."""
    random = Random(f"{seed}/probes")
    misses = near_misses(rules, is_board=False)
    ordering = [miss for miss in misses if miss.rule in ORDERING_RULES]
    # Where a greedy search fails, so does one that never undoes its pruning.
    others = [m for m in misses if m not in ordering and m.inference is not Inference.NOT_UNDONE]
    selections = (_Selection(4, ordering, goal, rules), _Selection(3, others, goal, rules))
    chosen = [instance for each in selections for instance in each.choose(random)]
    return sorted(chosen, key=lambda instance: len(instance.regions))


class _Selection:
    def __init__(
        self, colors: int, misses: list[NearMiss], goal: Goal, rules: Collection[Rule]
    ) -> None:
        self.colors, self.goal, self.rules = colors, goal, rules
        self.pinned = Rule.FIXED_ORDER in rules or {Rule.MRV, Rule.DEGREE} <= set(rules)
        self.sorts = Counter({sort: n for sort, n in _ALWAYS.items() if sort[0] == colors})
        wanted = _TIE_BREAKS * (_CATCHES if self.pinned else _CATCHES_IN_FREE_ORDER)
        self.needs = {
            miss: Counter(dict.fromkeys(readings_of(miss.rule, (View.LEGAL, View.ARCS)), wanted))
            for miss in misses
        }

    def choose(self, random: Random) -> Iterator[MapInstance]:
        fresh = random_shapes(self.colors, self.goal, random)
        shapes = chain(islice(fresh, _PATIENCE), self.bred(random), islice(fresh, _MAX_SHAPES))
        for number, shape in enumerate(shapes):
            for _ in range(1 if number < _PATIENCE else _RELABELLINGS):
                if not self.sorts and not self.needs:
                    return
                instance = to_map(*shape, palette(self.colors), random)
                if not self.take(State(Space(instance))):
                    break
                yield instance

    def bred(self, random: Random) -> Iterator[Shape]:
        """For the near misses that are still in need when their turn comes."""
        for key, shapes in bred_shapes().items():
            for shape in random.sample(shapes, len(shapes)) * _RELABELLINGS:
                if any(f"{miss.name}/{self.colors}" == key for miss in self.needs):
                    yield shape

    def take(self, root: State) -> bool:
        """Counts this map towards the needs, if it meets any."""
        # Colours are interchangeable, so fixing those of one border loses no kind of solution.
        start = root.child(0, 0).child(next(root.space.members(root.space.around[0])), 1)
        found = len(list(islice(start.solutions(), 1 if self.goal is Goal.ONE else _MAX_SOLUTIONS)))
        if found == _MAX_SOLUTIONS:  # To mark a list of all solutions, the judge must know them.
            return False
        sort = Counter([(self.colors, bool(found))]) & self.sorts
        misses = [miss for miss in self.needs if found or not miss.gives_up]
        # Tie-break 0 only sifts. It earns no credit, since a lucky run would flatter the probe.
        promising = (self.caught(miss, root, 0, self.needs[miss]) for miss in misses)
        if self.pinned:
            credit = [self.sure(*each, root) for each in zip(misses, promising, strict=True)]
            if not sort and not any(credit):
                return False
        elif sort or any(promising):
            credit = [self.on_average(miss, root) for miss in misses]
        else:
            return False
        self.sorts -= sort
        for miss, earned in zip(misses, credit, strict=True):
            self.needs[miss] -= earned
            if not self.needs[miss]:
                del self.needs[miss]
        return True

    def sure(self, miss: NearMiss, promising: Collection[Reading], root: State) -> Counter[Reading]:
        """Catches summed over tie-breaks, for the readings under which at most one escapes."""
        total: Counter[Reading] = Counter()
        escapes: Counter[Reading] = Counter()
        for tie_break in range(1, _TIE_BREAKS + 1):
            found = self.caught(miss, root, tie_break, promising)
            total += found
            escapes.update(each for each in promising if each not in found)
            promising = [each for each in promising if escapes[each] < 2]
        return Counter({reading: total[reading] for reading in promising})

    def on_average(self, miss: NearMiss, root: State) -> Counter[Reading]:
        runs = (self.caught(miss, root, n + 1, self.needs[miss]) for n in range(_TIE_BREAKS))
        return sum(runs, Counter())

    def caught(
        self, miss: NearMiss, root: State, tie_break: int, readings: Collection[Reading]
    ) -> Counter[Reading]:
        found = catches(miss, self.rules, self.goal, root, tie_break, readings) if readings else {}
        return Counter({each: min(n, _MOST_FROM_ONE_PROBE) for each, n in found.items() if n})
