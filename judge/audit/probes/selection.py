"""Chooses probes from a kind's candidates, by simulating faulty solvers on them.

Each faulty solver must be caught a number of times under every reading of its rule. A candidate is
kept if it adds to a count that is still short, and choosing ends when none is.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import chain, islice
from random import Random

from judge.audit.model.packed import PackedModel, Pruning, Undecided
from judge.audit.model.state import State
from judge.audit.probes.faulty_solvers import INFERENCES, FaultySolver, faulty_solvers
from judge.audit.probes.near_misses import Inference
from judge.audit.probes.simulation import catches
from judge.audit.rules.counting import readings_of
from judge.audit.rules.readings import Reading
from judge.core.instance import Instance
from judge.core.probes import Candidate, ProbePool, ProbeSource
from judge.core.terms import Goal, Rule

# Catches wanted for each near miss under each reading, on average over tie-breaks, to be sure of
# five. Where the rules leave the order of variables open, more of a catch is luck.
_CATCHES = 12
_CATCHES_IN_FREE_ORDER = 18
# Catches come in clusters, and one unlucky tie can lose a whole cluster.
_MOST_FROM_ONE_PROBE = 2
_TRIAL_TIE_BREAK, _TIE_BREAKS = 2, (3, 4, 5)
# After this many candidates only rare catches are missing, so a find is used again, relabelled.
_FIRST_CANDIDATES = 6
_RELABELLINGS = 4
_MAX_SOLUTIONS = 150


def choose_instances(
    source: ProbeSource, goal: Goal, rules: Collection[Rule], seed: int
) -> list[Instance]:
    """Smallest first."""
    dense = source.instance_type.all_are_neighbors
    # Where MRV has a choice, nothing is forced, so inference changes no domain that it reads.
    # Tasks that differ only in inference thus share their search for wrong choices.
    choosing = set(rules) - INFERENCES if Rule.MRV in rules else rules
    # A wrong choice needs no dead end to show, so one solver for each order of variables is enough.
    by_order = {
        (each.miss, each.order): each
        for each in faulty_solvers(choosing, all_are_neighbors=dense)
        if not each.miss.needs_dead_ends
    }
    # Where a greedy search fails, so does one that never undoes its pruning.
    at_dead_ends = tuple(
        each
        for each in faulty_solvers(rules, all_are_neighbors=dense)
        if each.miss.needs_dead_ends and each.miss.inference is not Inference.NOT_UNDONE
    )
    chosen: list[Instance] = []
    for number, pool in enumerate(source.probe_pools(goal)):
        wanted = tuple(by_order.values()) * pool.for_choices + at_dead_ends * pool.for_dead_ends
        chosen += _from_pool(source, number, wanted, goal, seed)
    return sorted(chosen, key=lambda instance: len(instance.variables))


@lru_cache(maxsize=8)
def _from_pool(
    source: ProbeSource, number: int, wanted: tuple[FaultySolver, ...], goal: Goal, seed: int
) -> tuple[Instance, ...]:
    pool = source.probe_pools(goal)[number]
    return tuple(_Selection(pool, wanted, goal).choose(Random(f"{seed}/probes/{pool.name}")))


def bred_key(faulty: FaultySolver, goal: Goal) -> str:
    """Degree alone takes the variables in another order than MRV, and so needs other instances."""
    order = Rule.DEGREE if faulty.order == {Rule.DEGREE} else Rule.MRV
    return f"{faulty.miss.name}/{order}/{goal}"


def is_solvable(root: State, goal: Goal) -> bool | None:
    """None if it cannot be a probe, since the judge could not check every answer to it."""
    model = root.model
    if model.symmetry.values_are_interchangeable:
        # Fixing the values of two neighbours then loses no kind of solution.
        root = root.child(0, 0).child(next(model.members(model.neighbors[0])), 1)
    solutions = model.solutions(root.domains(Pruning.ARCS))
    try:
        found = len(list(islice(solutions, 1 if goal is Goal.ONE else _MAX_SOLUTIONS)))
    except Undecided:
        return None
    return None if found == _MAX_SOLUTIONS else bool(found)


class _Selection:
    def __init__(self, pool: ProbePool, wanted: Collection[FaultySolver], goal: Goal) -> None:
        self.pool, self.wanted, self.goal = pool, wanted, goal
        self.sorts_needed = +Counter({True: pool.solvable, False: pool.unsolvable})
        """By whether they have a solution."""
        self.catches_needed: dict[FaultySolver, Counter[Reading]] = {}

    def choose(self, random: Random) -> Iterator[Instance]:
        fresh = self.pool.candidates(random)
        candidates = chain(
            islice(fresh, _FIRST_CANDIDATES),
            self.bred(random),
            islice(fresh, self.pool.most_candidates),
        )
        seen: set[Instance] = set()
        for number, candidate in enumerate(candidates):
            for _ in range(1 if number < _FIRST_CANDIDATES else _RELABELLINGS):
                if number and not self.sorts_needed and not self.catches_needed:
                    return
                if (instance := candidate(random)) in seen:
                    break  # This candidate cannot be relabelled.
                seen.add(instance)
                model = PackedModel(instance)
                if not number:
                    self.count_needs(model)
                if not self.take(State(model)):
                    break
                yield model.instance

    def count_needs(self, model: PackedModel) -> None:
        for faulty in self.wanted:
            readings = readings_of(faulty.miss.rule, model.features)
            times = _CATCHES if faulty.order_is_fixed else _CATCHES_IN_FREE_ORDER
            self.catches_needed[faulty] = Counter(dict.fromkeys(readings, len(_TIE_BREAKS) * times))

    def bred(self, random: Random) -> Iterator[Candidate]:
        """For the near misses that are still short of catches when their turn comes."""
        for key, candidates in self.pool.bred.items():
            for candidate in random.sample(candidates, len(candidates)) * _RELABELLINGS:
                if any(bred_key(each, self.pool.bred_goal) == key for each in self.catches_needed):
                    yield candidate

    def take(self, root: State) -> bool:
        """Counts this instance towards what is needed, if it adds anything."""
        solvable = is_solvable(root, self.goal)
        if solvable is None:
            return False
        sort = Counter([solvable]) & self.sorts_needed
        wanted = [each for each in self.catches_needed if solvable or not each.miss.gives_up]
        credit = {each: self.reliable_catches(each, root) for each in wanted if each.order_is_fixed}
        free = [each for each in wanted if not each.order_is_fixed]
        if not (sort or any(credit.values()) or any(self.trial(each, root) for each in free)):
            return False
        credit |= {each: self.all_catches(each, root) for each in free}
        self.sorts_needed -= sort
        for faulty, earned in credit.items():
            self.catches_needed[faulty] -= earned
            if not self.catches_needed[faulty]:
                del self.catches_needed[faulty]
        return True

    def trial(self, faulty: FaultySolver, root: State) -> list[Reading]:
        """The readings worth counting. It earns no credit, as a lucky run would flatter a probe."""
        return list(self.caught(faulty, root, _TRIAL_TIE_BREAK, self.catches_needed[faulty]))

    def reliable_catches(self, faulty: FaultySolver, root: State) -> Counter[Reading]:
        """Summed over tie-breaks, for the readings under which at most one tie-break escapes."""
        promising = self.trial(faulty, root)
        total: Counter[Reading] = Counter()
        escapes: Counter[Reading] = Counter()
        for tie_break in _TIE_BREAKS:
            found = self.caught(faulty, root, tie_break, promising)
            total += found
            escapes.update(each for each in promising if each not in found)
            promising = [each for each in promising if escapes[each] < 2]
        return Counter({reading: total[reading] for reading in promising})

    def all_catches(self, faulty: FaultySolver, root: State) -> Counter[Reading]:
        needed = self.catches_needed[faulty]
        return sum((self.caught(faulty, root, each, needed) for each in _TIE_BREAKS), Counter())

    def caught(
        self, faulty: FaultySolver, root: State, tie_break: int, readings: Collection[Reading]
    ) -> Counter[Reading]:
        if not readings:
            return Counter()
        return +Counter(catches(faulty, self.goal, root, tie_break, readings, _MOST_FROM_ONE_PROBE))
