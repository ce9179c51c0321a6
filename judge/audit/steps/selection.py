"""Chooses the few states on which a step task's function is called."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random

from judge.audit.model.packed import Pruning, packed_model
from judge.audit.probes.provider import probes
from judge.audit.rules.readings import Reading
from judge.audit.steps.near_misses import NEAR_MISSES, NearMiss
from judge.audit.steps.rules import readings_of
from judge.audit.steps.states import StepState, candidate_states
from judge.core.instance import Instance
from judge.core.probes import ProbeSource
from judge.core.terms import Goal, Rule, Step

FEWEST_STATES, MOST_STATES = 30, 50
_CATCHES = 3
"""Of each near miss under each reading. One would do for itself, but not for its relatives."""
_MOST_INSTANCES = 12


def step_states(
    source: ProbeSource, step: Step, rules: Sequence[Rule], seed: int
) -> tuple[StepState, ...]:
    """Smallest first."""
    # The states do the catching, so the probes need not be chosen for the rules.
    found = probes(source, Goal.ONE, (), seed)
    small = [probe for probe in found if not probe.extra] or found
    instances = tuple(dict.fromkeys(probe.instance for probe in small))[:_MOST_INSTANCES]
    return _chosen(instances, step, tuple(sorted(rules)), seed)


@lru_cache(maxsize=16)
def _chosen(
    instances: tuple[Instance, ...], step: Step, rules: tuple[Rule, ...], seed: int
) -> tuple[StepState, ...]:
    prunings = [Pruning.LEGAL, Pruning.ARCS]
    if step is Step.INFER:
        # The function may rely on its own work at the earlier tries, and on no more.
        prunings = [Pruning.ARCS if Rule.AC3 in rules else Pruning.LEGAL]
    random = Random(f"{seed}/steps/{step}")
    models = [packed_model(instance) for instance in instances]
    candidates = candidate_states(models, step, prunings, random)
    if not candidates:
        return ()
    corners = [
        min(candidates, key=lambda each: each.state.depth),
        min(candidates, key=lambda each: len(each.unassigned)),
    ]
    chosen = list(dict.fromkeys([*corners, *_catching(candidates, rules)]))
    chosen += [each for each in candidates if each not in chosen][
        : max(0, FEWEST_STATES - len(chosen))
    ]
    return tuple(sorted(chosen, key=lambda each: (each.model.size, each.state.depth)))


def _catching(candidates: Sequence[StepState], rules: Sequence[Rule]) -> Iterator[StepState]:
    """Each state that adds a catch which is still needed.

    A near miss that no state catches is as good as right on this kind of problem.
    """
    needed: dict[NearMiss, Counter[Reading]] = {}
    for rule in rules:
        catches = dict.fromkeys(readings_of(rule, candidates), _CATCHES)
        for miss in (miss for miss in NEAR_MISSES if rule in miss.rules):
            needed.setdefault(miss, Counter()).update(catches)
    kept = 0
    for given in candidates:
        caught = {miss: miss.caught_under(given, wanted) for miss, wanted in needed.items()}
        firsts = any(needed[miss][each] == _CATCHES for miss in caught for each in caught[miss])
        # The last places are for the near misses that have no catch yet.
        if firsts or (any(caught.values()) and kept < FEWEST_STATES):
            kept += 1
            yield given
            left = {miss: needed[miss] - Counter(caught[miss]) for miss in needed}
            needed = {miss: wanted for miss, wanted in left.items() if wanted}
        if not needed or kept == MOST_STATES - 2:
            return
