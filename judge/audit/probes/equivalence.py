"""Near misses that are no fault on some models, so that no probe could catch them."""

from collections.abc import Iterator, Sequence
from random import Random

from judge.audit.model.packed import packed_model
from judge.audit.model.state import State
from judge.audit.probes.near_misses import NearMiss, right_solver
from judge.core.probes import Probe
from judge.core.terms import Rule

_ENOUGH_CHOICES = 100


def orders_values_rightly(miss: NearMiss, probes: Sequence[Probe]) -> bool:
    """Whether it ranks values just as LCV does, at many choices where LCV has a preference.

    In a crossword, an assigned neighbour adds the same to the count of every legal word.
    """
    if miss.value_key is None:
        return False
    right, choices = right_solver([Rule.LCV]).value_key, 0
    for state in _descents(probes):
        for variable in state.model.members(state.unassigned):
            costs = {
                (
                    right(state, state.legal, variable, x),
                    miss.value_key(state, state.legal, variable, x),
                )
                for x in state.model.values(state.legal, variable)
            }
            own = [cost for _, cost in sorted(costs)]
            if own != sorted(set(own)) or len(costs) != len(dict(costs)):
                return False
            choices += len(costs) > 1
    return choices >= _ENOUGH_CHOICES


def _descents(probes: Sequence[Probe]) -> Iterator[State]:
    """The states on one random path into each probe."""
    random = Random(0)
    for probe in probes:
        state = State(packed_model(probe.instance))
        while state.unassigned and not state.model.emptied(state.legal):
            yield state
            variable = random.choice(list(state.model.members(state.unassigned)))
            state = state.child(variable, random.choice(state.model.values(state.legal, variable)))
