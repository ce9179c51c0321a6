"""How often a task's probes catch each near miss."""

from collections import Counter
from collections.abc import Collection, Sequence

from judge.audit.model.packed import packed_model
from judge.audit.model.state import State
from judge.audit.probes.faulty_solvers import FaultySolver, faulty_solvers
from judge.audit.probes.near_misses import Inference
from judge.audit.probes.provider import probes, with_backtracking
from judge.audit.probes.simulation import FIRST, LAST, MIDDLE, SIMULATED_TRIES, catches
from judge.audit.rules.counting import readings_of
from judge.audit.rules.readings import Reading
from judge.core.probes import Probe, ProbeSource
from judge.core.terms import Goal, Rule

PLENTY = 30
"""Catches are counted no further."""
_RANDOM = range(10, 14)
_REGULAR = (FIRST, LAST, MIDDLE)


def power(source: ProbeSource, goal: Goal, requires: Collection[Rule], seed: int) -> dict[str, int]:
    """By near miss, in its luckiest solver, under its luckiest reading and tie-break.

    These tie-breaks are not the ones by which the probes were chosen.
    """
    # Only on a board does a solver have a reason to start in the middle.
    tie_breaks = (*_RANDOM, *((FIRST, LAST) if source.probe_pools(goal) else _REGULAR))
    chosen = probes(source, goal, requires, seed)
    roots = {probe.instance: State(packed_model(probe.instance)) for probe in chosen}
    rooted = [(probe, roots[probe.instance]) for probe in chosen]
    found: dict[str, int] = {}
    for faulty in faulty_solvers(with_backtracking(requires), source.instance_type):
        for tie_break in tie_breaks:
            least = found.get(faulty.miss.name, PLENTY)
            found[faulty.miss.name] = _caught(faulty, goal, rooted, tie_break, least)
    return found


def _caught(
    faulty: FaultySolver,
    goal: Goal,
    rooted: Sequence[tuple[Probe, State]],
    tie_break: int,
    most: int,
) -> int:
    readings = readings_of(faulty.miss.rule, rooted[0][1].model.features)
    total: Counter[Reading] = Counter(dict.fromkeys(readings, 0))
    for probe, root in rooted:
        short = [reading for reading in readings if total[reading] < most]
        if short and not (probe.random_seed and tie_break in _REGULAR):
            draw = tie_break + 100 * probe.random_seed
            total.update(catches(faulty, goal, root, draw, short, most, _tries(faulty, probe)))
    return min(most, *total.values())


def _tries(faulty: FaultySolver, probe: Probe) -> int:
    """How far it gets before the cut-off. Without domains it may trace every value."""
    if not probe.instance.all_are_neighbors:
        # Each later value comes after a whole subtree.
        later = faulty.miss.rare and faulty.miss.needs_later_values
        return probe.max_events // len(probe.instance.values) if later else SIMULATED_TRIES
    has_domains = faulty.solver.inference is not Inference.NONE
    return probe.max_events // (1 if has_domains else len(probe.instance.values))
