"""Chooses probes from a kind's candidates, by simulating faulty solvers on them.

Each faulty solver must be caught a number of times under every reading of its rule. A candidate is
kept if it adds to a count that is still short, and choosing ends when none is. The rare near misses
are sought only if the kind cannot build instances for them; `power.py` tells how well either does.

Candidates come in pools (`ProbePool` in `core/probes.py`), and what one pool leaves short passes to
the next. A pool also keeps a set number of instances with and without a solution, whatever they
catch. Its `bred` candidates were found ahead of time, for near misses that few random ones catch.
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
from judge.core.probes import (
    MAX_EVENTS,
    MAX_EVENTS_FOR_ALL,
    Candidate,
    Probe,
    ProbePool,
    ProbeSource,
)
from judge.core.terms import Goal, Rule

# Catches wanted for each near miss under each reading, on average over tie-breaks, to be sure of
# five. Where the rules leave the order of variables open, more of a catch is luck.
_CATCHES = 12
_CATCHES_IN_FREE_ORDER = 18
# Each of these costs about one probe.
_CATCHES_IF_RARE = 8
# Catches come in clusters, and one unlucky tie can lose a whole cluster.
_MOST_FROM_ONE_PROBE = 3
_TRIAL_TIE_BREAK, _TIE_BREAKS = 2, (3, 4, 5)
# After this many candidates only rare catches are missing, so a find is used again, relabelled.
_FIRST_CANDIDATES = 6
_RELABELLINGS = 4
_MAX_SOLUTIONS = 150

_Shortfall = tuple[tuple[Reading, int], ...]
"""The catches that a faulty solver still lacks under each reading."""
_Needs = tuple[tuple[FaultySolver, _Shortfall | None], ...]
"""None for one on which no pool has been tried."""


def choose_probes(
    source: ProbeSource, goal: Goal, rules: Collection[Rule], seed: int
) -> list[Probe]:
    """Smallest first, and the extra ones last."""
    # Where MRV has a choice, nothing is forced, so inference changes no domain that it reads.
    # Tasks that differ only in inference thus share their search for wrong choices.
    choosing = set(rules) - INFERENCES if Rule.MRV in rules else rules
    # A wrong choice needs no dead end to show, so one solver for each order of variables is enough.
    by_order = {
        (each.miss, each.order): each
        for each in faulty_solvers(choosing, source.instance_type)
        if not each.miss.needs_dead_ends
    }
    # Where a greedy search fails, so does one that never undoes its pruning.
    every = faulty_solvers(rules, source.instance_type)
    at_dead_ends = tuple(
        each
        for each in every
        if each.miss.needs_dead_ends and each.miss.inference is not Inference.NOT_UNDONE
    )
    rare = tuple(each for each in every if each.miss.rare)
    chosen: list[Probe] = []
    short: dict[FaultySolver, _Shortfall] = {}
    for number, pool in enumerate(source.probe_pools(goal)):
        if pool.built_for and pool.built_for.isdisjoint(rules):
            continue
        wanted = tuple(by_order.values()) * pool.for_choices + at_dead_ends * pool.for_dead_ends
        wanted = tuple(each for each in wanted if not each.miss.rare) + rare * pool.for_rare
        needs = tuple((each, short.get(each)) for each in wanted)
        instances, still_short = _from_pool(source, number, needs, goal, seed)
        short |= still_short
        cut_off = pool.max_events or (MAX_EVENTS if goal is Goal.ONE else MAX_EVENTS_FOR_ALL)
        chosen += [Probe(each, cut_off, extra=pool.extra) for each in instances]
    return sorted(chosen, key=lambda probe: (probe.extra, len(probe.instance.variables)))


@lru_cache(maxsize=16)
def _from_pool(
    source: ProbeSource, number: int, needs: _Needs, goal: Goal, seed: int
) -> tuple[tuple[Instance, ...], dict[FaultySolver, _Shortfall]]:
    """The instances, and the catches that are left to the later pools."""
    pool = source.probe_pools(goal)[number]
    selection = _Selection(pool, needs, goal)
    instances = tuple(selection.choose(Random(f"{seed}/probes/{pool.name}")))
    left = selection.catches_needed
    return instances, {each: tuple(left.get(each, Counter()).items()) for each, _ in needs}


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
    def __init__(self, pool: ProbePool, needs: _Needs, goal: Goal) -> None:
        self.pool, self.needs, self.goal = pool, needs, goal
        self.sorts_needed = +Counter({True: pool.solvable, False: pool.unsolvable})
        """How many more instances to keep with a solution (True) and without one (False)."""
        self.catches_needed: dict[FaultySolver, Counter[Reading]] = {}

    def choose(self, random: Random) -> Iterator[Instance]:
        fresh, built = self.pool.candidates(random), bool(self.pool.built_for)
        candidates = chain(
            islice(fresh, _FIRST_CANDIDATES),
            self.bred(random),
            islice(fresh, self.pool.most_candidates),
        )
        seen: set[Instance] = set()
        for number, candidate in enumerate(candidates):
            for _ in range(1 if built or number < _FIRST_CANDIDATES else _RELABELLINGS):
                if number and not self.sorts_needed and (built or not self.catches_needed):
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
        for faulty, shortfall in self.needs:
            readings = readings_of(faulty.miss.rule, model.features)
            times = _CATCHES if faulty.order_is_fixed else _CATCHES_IN_FREE_ORDER
            times = _CATCHES_IF_RARE if faulty.miss.rare else times
            whole = dict.fromkeys(readings, len(_TIE_BREAKS) * times)
            if needed := Counter(whole if shortfall is None else dict(shortfall)):
                self.catches_needed[faulty] = needed

    def bred(self, random: Random) -> Iterator[Candidate]:
        """For the near misses that are still short of catches when their turn comes."""
        for key, candidates in self.pool.bred.items():
            for candidate in random.sample(candidates, len(candidates)) * _RELABELLINGS:
                if any(bred_key(each, self.pool.bred_goal) == key for each in self.catches_needed):
                    yield candidate

    def take(self, root: State) -> bool:
        """Counts this instance towards what is needed, if it adds anything."""
        solvable = is_solvable(root, Goal.ONE if self.pool.extra else self.goal)
        if solvable is None:
            return False
        sort = Counter([solvable]) & self.sorts_needed
        wanted = [each for each in self.catches_needed if solvable or not each.miss.gives_up]
        # An instance that is kept in any case is not flattered by a lucky run.
        free = [each for each in wanted if sort or not each.order_is_fixed]
        credit = {each: self.reliable_catches(each, root) for each in wanted if each not in free}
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
        if self.pool.built_for:  # They are many and alike, so one run on each gives their average.
            once = self.caught(faulty, root, _TIE_BREAKS[0] + self.sorts_needed.total(), needed)
            return Counter({reading: times * len(_TIE_BREAKS) for reading, times in once.items()})
        return sum((self.caught(faulty, root, each, needed) for each in _TIE_BREAKS), Counter())

    def caught(
        self, faulty: FaultySolver, root: State, tie_break: int, readings: Collection[Reading]
    ) -> Counter[Reading]:
        if not readings:
            return Counter()
        return +Counter(catches(faulty, self.goal, root, tie_break, readings, _MOST_FROM_ONE_PROBE))
