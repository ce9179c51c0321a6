"""How often a task's probes catch each near miss."""

from collections import Counter
from collections.abc import Collection, Sequence

from judge.audit.evidence import Probe
from judge.audit.near_misses import Inference
from judge.audit.probes import probes, with_backtracking
from judge.audit.readings import Reading
from judge.audit.rules import readings_of
from judge.audit.simulation import FIRST, LAST, MAP_TRIES, MIDDLE, catches
from judge.audit.space import State, space_of
from judge.audit.suspects import Suspect, suspects
from judge.core.terms import Goal, Kind, Rule
from judge.problems.instances import BoardInstance

PLENTY = 30
"""Catches are counted no further."""
_RANDOM = range(10, 14)
# A map's labels are shuffled, so there every tie-break is as good as a random one.
_REGULAR = (FIRST, LAST, MIDDLE)


def power(kind: Kind, goal: Goal, requires: Collection[Rule], seed: int) -> dict[str, int]:
    """By near miss, in its luckiest solver, under its luckiest reading and tie-break.

    These tie-breaks are not the ones by which the probes were chosen.
    """
    is_board = kind is Kind.QUEENS
    chosen = probes(kind, goal, requires, seed)
    roots = {probe.instance: State(space_of(probe.instance)) for probe in chosen}
    rooted = [(probe, roots[probe.instance]) for probe in chosen]
    found: dict[str, int] = {}
    for suspect in suspects(with_backtracking(requires), is_board=is_board):
        for tie_break in (*_RANDOM, *(_REGULAR if is_board else ())):
            least = found.get(suspect.miss.name, PLENTY)
            found[suspect.miss.name] = _caught(suspect, goal, rooted, tie_break, least)
    return found


def _caught(
    suspect: Suspect, goal: Goal, rooted: Sequence[tuple[Probe, State]], tie_break: int, most: int
) -> int:
    readings = readings_of(suspect.miss.rule, rooted[0][1].space.views)
    total: Counter[Reading] = Counter(dict.fromkeys(readings, 0))
    for probe, root in rooted:
        short = [reading for reading in readings if total[reading] < most]
        if short and not (probe.random_seed and tie_break in _REGULAR):
            draw = tie_break + 100 * probe.random_seed
            total.update(catches(suspect, goal, root, draw, short, most, _tries(suspect, probe)))
    return min(most, *total.values())


def _tries(suspect: Suspect, probe: Probe) -> int:
    """How far it gets before the cut-off. Without domains it may trace every row of a column."""
    if not isinstance(probe.instance, BoardInstance):
        return MAP_TRIES
    has_domains = suspect.solver.inference is not Inference.NONE
    return probe.max_events // (1 if has_domains else probe.instance.n)
