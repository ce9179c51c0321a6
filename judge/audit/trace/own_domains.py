"""The domains that a solver shows with `trace(variable, value, domains=remaining)`.

They are one more way to count the values left, so that any sound inference passes. They count only
if they hold no illegal value, and lack no value that belongs to a solution.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum

from judge.audit.model.packed import Pruning, Undecided
from judge.audit.trace.searches import TracedSearch
from judge.audit.trace.tree import Node
from judge.core.model import Try


class OwnDomains(Enum):
    ABSENT = "some try shows none"
    UNPRUNED = "they hold values that clash with the assignment"
    UNSOUND = "they lack a value of a solution, or a value that the solver went on with"
    SOUND = "they count"


@dataclass(frozen=True)
class LostValue:
    """A value of a solution, and the first try at which the solver's domains no longer held it."""

    value: Try
    node: Node


def read_own_domains(searches: Sequence[TracedSearch]) -> OwnDomains:
    """Also sets `own` on each node: the domains from which the solver made that choice."""
    shown = {node: mask for search in searches for node, mask in _shown(search)}
    if not shown or any(node not in shown for search in searches for node in search.tree.choices):
        return OwnDomains.ABSENT
    # A trace line may stand after the inference. Then a choice was made from its parent's domains.
    after = all(not shown[node] & _others(node) & ~node.state.legal for node in shown)
    if not after and all(_shows_only_its_value(node, shown[node]) for node in shown):
        return OwnDomains.ABSENT  # The domain that the choice was made from is overwritten.
    unpruned = False
    for node in shown:
        before, model = node.before, node.before.model
        mask = shown.get(node.parent or node, before.legal) if after else shown[node]
        waiting = model.fields_of(before.unassigned)
        unpruned |= bool(mask & waiting & ~before.legal & ~node.earlier)
        node.own = mask & waiting | before.legal & ~waiting
    if unpruned:
        return OwnDomains.UNPRUNED
    if after and any(map(_prunes_beyond_arcs, shown)):
        for node in shown:
            node.hides_failures = True
    checked = False
    for search in searches:
        # A probe that is too large to solve says nothing either way.
        with suppress(Undecided):
            if not all(map(_is_sound, search.tree.choices)):
                return OwnDomains.UNSOUND
            checked |= bool(search.tree.choices)
    return OwnDomains.SOUND if checked else OwnDomains.UNSOUND


def lost_value(search: TracedSearch) -> LostValue | None:
    """For a search that missed a solution, once its own domains are read."""
    if not search.gave_up:
        return None
    model, solution = search.model, search.gave_up.solution
    bits = sum(model.bit(*step) for step in enumerate(solution))
    for node in search.tree.choices:
        if node.own and node.before.legal & bits == bits and (lost := bits & ~node.own):
            variable = next(model.members(model.more_than(lost, 0)))
            return LostValue((variable, solution[variable]), node)
    return None


def _shown(search: TracedSearch) -> Iterator[tuple[Node, int]]:
    """Packed. A variable that the solver does not show has its legal values."""
    observation, model = search.observation, search.model
    variables = {name: number for number, name in enumerate(search.instance.variables)}
    values = {name: number for number, name in enumerate(search.instance.values)}
    for node in search.tree.choices if observation.domains else ():
        place = observation.places[node.number] if observation.places else node.number
        known = [
            (variables[name], left)
            for name, left in (observation.domains[place] or {}).items()
            if name in variables
        ]
        if known and all(value in values for _, left in known for value in left):
            mask = node.before.legal
            for variable, left in known:
                bits = sum(1 << values[value] for value in left)
                mask = mask & ~model.fields[variable] | bits << variable * model.stride
            yield node, mask


def _others(node: Node) -> int:
    """The fields of the variables that are still unassigned after this try."""
    return node.state.model.fields_of(node.state.unassigned)


def _prunes_beyond_arcs(node: Node) -> bool:
    before = node.before
    return not before.refuted() and bool(before.domains(Pruning.ARCS) & ~node.own & _others(node))


def _shows_only_its_value(node: Node, mask: int) -> bool:
    return node.state.model.count(mask, node.state.variable) <= 1


def _is_sound(node: Node) -> bool:
    """Values that the search has finished with, or their mirror images, may be dropped."""
    before, model, own = node.before, node.before.model, node.own
    if node.tried and not own & model.bit(node.state.variable, node.state.value):
        return False
    if before.refuted():
        return True
    within = before.domains(Pruning.ARCS)
    above: Node | None = node
    while above:
        for variable in model.members(model.more_than(above.earlier, 0)):
            done = above.before.tried_or_symmetric(above.earlier, variable)
            if above is node or variable != above.state.variable:
                within &= ~(done << variable * model.stride)
        above = above.parent
    lost = within & ~own
    if not lost or not model.some_solution(within):
        return True
    return not any(
        model.some_solution(within & (lost | ~model.fields[variable]))
        for variable in model.members(model.more_than(lost, 0))
    )
