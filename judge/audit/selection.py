"""Chooses maps as probes by running the near misses on them."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import chain, islice
from random import Random

from judge.audit.near_misses import Inference
from judge.audit.readings import Reading
from judge.audit.rules import readings_of
from judge.audit.shapes import Shape, bred_shapes, random_shapes
from judge.audit.simulation import catches
from judge.audit.space import Space, State, View
from judge.audit.suspects import INFERENCES, Suspect, suspects
from judge.core.terms import Goal, Rule
from judge.problems.instances import MapInstance, palette
from judge.problems.planar import to_map

# Catches wanted for each near miss under each reading, on average over tie-breaks, to be sure of
# five. Where the rules leave the order of variables open, more of a catch is luck.
_CATCHES = 12
_CATCHES_IN_FREE_ORDER = 18
# Catches come in clusters, and one unlucky tie can lose a whole cluster.
_MOST_FROM_ONE_PROBE = 2
_SIFTING_TIE_BREAK, _TIE_BREAKS = 2, (3, 4, 5)
# Whatever is required, a solver must be seen to succeed and to retreat: (colours, solvable).
_ALWAYS = {(3, False): 6, (3, True): 3, (4, True): 2}
_MAX_SHAPES = 1200
# After this many shapes only rare catches are missing, so a find is used again, relabelled.
_PATIENCE = 6
_RELABELLINGS = 4
_MAX_SOLUTIONS = 150


def choose_maps(goal: Goal, rules: Collection[Rule], seed: int) -> list[MapInstance]:
    # Where MRV has a choice, nothing is settled, so inference changes no domain that it reads.
    # Tasks that differ only in inference thus share their search for wrong choices.
    choosing = set(rules) - INFERENCES if Rule.MRV in rules else rules
    # A wrong choice needs no dead end to show, so one solver for each order of variables is enough.
    by_order = {
        (each.miss, each.order): each
        for each in suspects(choosing, is_board=False)
        if each.miss.colors == 4
    }
    # Where a greedy search fails, so does one that never undoes its pruning.
    others = tuple(
        each
        for each in suspects(rules, is_board=False)
        if each.miss.colors == 3 and each.miss.inference is not Inference.NOT_UNDONE
    )
    chosen = _select(4, tuple(by_order.values()), goal, seed) + _select(3, others, goal, seed)
    return sorted(chosen, key=lambda instance: len(instance.regions))


@lru_cache(maxsize=8)
def _select(
    colors: int, wanted: tuple[Suspect, ...], goal: Goal, seed: int
) -> tuple[MapInstance, ...]:
    return tuple(_Selection(colors, wanted, goal).choose(Random(f"{seed}/probes/{colors}")))


def bred_key(suspect: Suspect, goal: Goal) -> str:
    """Degree alone takes the regions in another order than MRV does, and so needs other shapes."""
    order = Rule.DEGREE if suspect.order == {Rule.DEGREE} else Rule.MRV
    return f"{suspect.miss.name}/{order}/{goal}"


def is_solvable(root: State, goal: Goal) -> bool | None:
    """None if it cannot be a probe: to mark a list of all solutions, the judge must know them."""
    # Colours are interchangeable, so fixing those of one border loses no kind of solution.
    start = root.child(0, 0).child(next(root.space.members(root.space.around[0])), 1)
    found = len(list(islice(start.solutions(), 1 if goal is Goal.ONE else _MAX_SOLUTIONS)))
    return None if found == _MAX_SOLUTIONS else bool(found)


class _Selection:
    def __init__(self, colors: int, wanted: Collection[Suspect], goal: Goal) -> None:
        self.colors, self.goal = colors, goal
        self.sorts = Counter({sort: n for sort, n in _ALWAYS.items() if sort[0] == colors})
        self.needs: dict[Suspect, Counter[Reading]] = {}
        for suspect in wanted:
            readings = readings_of(suspect.miss.rule, (View.LEGAL, View.ARCS))
            times = _CATCHES if suspect.pinned else _CATCHES_IN_FREE_ORDER
            self.needs[suspect] = Counter(dict.fromkeys(readings, len(_TIE_BREAKS) * times))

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
        # Four colours leave too many solutions on the shapes that were bred for finding one.
        goal = Goal.ONE if self.colors == 3 or self.goal is Goal.ONE else Goal.ALL
        for key, shapes in bred_shapes().items():
            for shape in random.sample(shapes, len(shapes)) * _RELABELLINGS:
                if any(bred_key(each, goal) == key for each in self.needs):
                    yield shape

    def take(self, root: State) -> bool:
        """Counts this map towards the needs, if it meets any."""
        found = is_solvable(root, self.goal)
        if found is None:
            return False
        sort = Counter([(self.colors, found)]) & self.sorts
        wanted = [each for each in self.needs if found or not each.miss.gives_up]
        credit = {each: self.sure(each, root) for each in wanted if each.pinned}
        free = [each for each in wanted if not each.pinned]
        if not (sort or any(credit.values()) or any(self.sift(each, root) for each in free)):
            return False
        credit |= {each: self.on_average(each, root) for each in free}
        self.sorts -= sort
        for suspect, earned in credit.items():
            self.needs[suspect] -= earned
            if not self.needs[suspect]:
                del self.needs[suspect]
        return True

    def sift(self, suspect: Suspect, root: State) -> list[Reading]:
        """This run earns no credit, since a lucky one would flatter the probe."""
        return list(self.caught(suspect, root, _SIFTING_TIE_BREAK, self.needs[suspect]))

    def sure(self, suspect: Suspect, root: State) -> Counter[Reading]:
        """Catches summed over tie-breaks, for the readings under which at most one escapes."""
        promising = self.sift(suspect, root)
        total: Counter[Reading] = Counter()
        escapes: Counter[Reading] = Counter()
        for tie_break in _TIE_BREAKS:
            found = self.caught(suspect, root, tie_break, promising)
            total += found
            escapes.update(each for each in promising if each not in found)
            promising = [each for each in promising if escapes[each] < 2]
        return Counter({reading: total[reading] for reading in promising})

    def on_average(self, suspect: Suspect, root: State) -> Counter[Reading]:
        runs = (self.caught(suspect, root, each, self.needs[suspect]) for each in _TIE_BREAKS)
        return sum(runs, Counter())

    def caught(
        self, suspect: Suspect, root: State, tie_break: int, readings: Collection[Reading]
    ) -> Counter[Reading]:
        if not readings:
            return Counter()
        return +Counter(
            catches(suspect, self.goal, root, tie_break, readings, _MOST_FROM_ONE_PROBE)
        )
