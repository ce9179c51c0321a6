"""Instances from `generate`, as candidates for the probes and for timing."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, islice, takewhile
from random import Random

from judge.audit.model.packed import PackedModel, Pruning
from judge.audit.model.state import State
from judge.audit.model.units import WITH_UNITS, propagate_with_units
from judge.audit.probes.selection import is_solvable
from judge.core.errors import ProblemError
from judge.core.messages import Message
from judge.core.probes import Candidate, ProbePool
from judge.core.terms import Goal, Rule
from judge.kinds.custom.calls import ModelCalls
from judge.kinds.custom.instance import CustomInstance
from judge.kinds.expected import as_csp, is_decided
from reference import Counts, OutOfNodes, Strategy, solutions

BATCH = 12
_CHOICE_BATCHES = 2
_CLOSE_CALL_BATCHES = 8
DEAD_END_BATCHES = 20
_MOST_CANDIDATES = 18
_OF_EITHER_SORT = 24
_MOST_TRIES = 60
_BEYOND_HIDDEN_SINGLES = 6

TIMED_SPREAD = 2
"""The factor by which tie-breaks may change the reference's work on a timed instance."""
_TIE_BREAKS = 12
_TIMED_BATCHES = 8
_MOST_TIMED = 8
# Work is counted in constraint checks, of which the reference makes about 1.5 million a second.
_CHECKS_PER_NODE = 10
_LEAST_WORK, _ENOUGH_WORK = 15_000, 45_000
_MOST_NODES = 1_000


def generated(
    calls: ModelCalls, sizes: Sequence[int], seed: str, batches: int
) -> Iterator[CustomInstance]:
    """Each instance once. The sizes take turns, and each batch has its small ones first."""
    seen: set[CustomInstance] = set()
    for start in range(0, batches * BATCH, BATCH):
        turns = sorted((sizes[n % len(sizes)], n) for n in range(start, start + BATCH))
        for instance in calls.instances([{"seed": f"{seed}/{n}", "size": s} for s, n in turns]):
            if instance not in seen:
                seen.add(instance)
                yield instance


def probe_pools(calls: ModelCalls, sizes: Sequence[int]) -> tuple[ProbePool, ...]:
    """Most random inputs fall to propagation. The rare others get a pool to themselves."""

    def any_instance(batches: int, random: Random) -> Iterator[Candidate]:
        seed = f"probe/{random.getrandbits(64)}"
        return map(_constant, filter(is_decided, generated(calls, sizes, seed, batches)))

    def with_dead_ends(random: Random) -> Iterator[Candidate]:
        made = generated(calls, sizes, f"probe/{random.getrandbits(64)}", DEAD_END_BATCHES)
        hard = filter(is_decided, filter(dead_ends, made))
        # Only an input with a solution exposes a search that gives up too soon.
        solvable = (each for each in hard if is_solvable(State(PackedModel(each)), Goal.ONE))
        return map(_constant, chain(islice(hard, _OF_EITHER_SORT), solvable))

    def beyond_hidden_singles(random: Random) -> Iterator[Candidate]:
        """A solver that infers this much must be seen to go back too."""
        made = generated(calls, sizes, f"probe/{random.getrandbits(64)}", DEAD_END_BATCHES)
        with_units = takewhile(lambda each: each.model().units, made)
        hard = (each for each in with_units if dead_ends(each, Pruning.HIDDEN_SINGLES))
        return map(_constant, filter(is_decided, islice(hard, _BEYOND_HIDDEN_SINGLES)))

    return (
        ProbePool(
            "any",
            partial(any_instance, _CHOICE_BATCHES),
            for_rare=True,
            solvable=3,
            unsolvable=2,
            most_candidates=_MOST_CANDIDATES,
        ),
        ProbePool(
            "dead ends", with_dead_ends, for_rare=True, solvable=3, unsolvable=5, most_candidates=26
        ),
        ProbePool(
            "close calls",
            partial(any_instance, _CLOSE_CALL_BATCHES),
            for_dead_ends=False,
            for_rare=True,
            solvable=0,
            unsolvable=0,
            most_candidates=_CLOSE_CALL_BATCHES * BATCH,
        ),
        ProbePool(
            "hidden singles",
            beyond_hidden_singles,
            for_choices=False,
            for_dead_ends=False,
            solvable=_BEYOND_HIDDEN_SINGLES,
            unsolvable=_BEYOND_HIDDEN_SINGLES,
        ),
    )


def _constant(instance: CustomInstance) -> Candidate:
    return lambda _random: instance


def dead_ends(instance: CustomInstance, pruning: Pruning = Pruning.ARCS) -> int:
    """How often a search with MRV and this pruning must undo a choice that seemed good."""
    model = PackedModel(instance)
    start = State(model).domains(pruning)
    found = tries = 0

    def succeeds(domains: int) -> bool:
        nonlocal found, tries
        undecided = list(model.members(model.more_than(domains, 1)))
        if not undecided or tries > _MOST_TRIES:
            return True
        variable = min(undecided, key=lambda each: model.count(domains, each))
        for value in model.values(domains, variable):
            tries += 1
            narrowed = domains & ~model.fields[variable] | model.bit(variable, value)
            after = model.propagate(narrowed, model.flags[variable], Pruning.ARCS)
            if pruning in WITH_UNITS:
                after = propagate_with_units(model, after, pruning)
            if model.emptied(after):
                # Few tries get past hidden singles and fail later, so those that fail now count.
                found += pruning in WITH_UNITS
            elif succeeds(after):
                return True
            else:
                found += 1
        return False

    if not model.emptied(start):
        succeeds(start)
    return found


@lru_cache(maxsize=16)
def timed_instances(
    calls: ModelCalls, size: int, goal: Goal, requires: tuple[Rule, ...], seed: int
) -> tuple[CustomInstance, ...]:
    """Instances on which tie-breaks hardly change the work. ProblemError if there are too few."""
    chosen, work = [], 0
    for instance in generated(calls, [size], f"timed/{seed}", _TIMED_BATCHES):
        if steady := steady_work(instance, goal, requires):
            chosen.append((steady, instance))
            chosen = sorted(chosen, key=lambda pair: -pair[0])[:_MOST_TIMED]
            work = sum(each for each, _ in chosen)
        if work >= _ENOUGH_WORK and len(chosen) > 1:
            break
    if not chosen:
        raise ProblemError([calls.file.flaw("generate", *luck_decides(size, 0))])
    if work < _LEAST_WORK:
        message = Message("custom.too_easy_to_time", size=size)
        remedy = Message("custom.too_easy_to_time_fix")
        raise ProblemError([calls.file.flaw("generate", message, remedy)])
    return tuple(instance for _, instance in chosen)


def luck_decides(size: int, steady: int) -> tuple[Message, Message]:
    message = Message("custom.luck_decides", size=size, steady=steady, factor=TIMED_SPREAD)
    return message, Message("custom.luck_decides_fix")


@lru_cache(maxsize=256)
def steady_work(instance: CustomInstance, goal: Goal, requires: tuple[Rule, ...]) -> int:
    """The reference's least work; 0 if that is long, or if tie-breaks change it too much."""
    csp, works = as_csp(instance), []
    for tie_break in (None, *range(1, _TIE_BREAKS)):
        counts = Counts(max_nodes=_MOST_NODES)
        search = solutions(csp, Strategy.using(requires, tie_break), counts)
        try:
            list(islice(search, 1 if goal is Goal.ONE else None))
        except OutOfNodes:
            return 0
        works.append(counts.checks + _CHECKS_PER_NODE * counts.nodes)
        if max(works) > TIMED_SPREAD * min(works):
            return 0
    return min(works)
