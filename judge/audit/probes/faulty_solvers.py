"""The faulty solvers that a task's probes must catch."""

from collections.abc import Collection
from dataclasses import dataclass

from judge.audit.probes.near_misses import NEAR_MISSES, NearMiss, Solver
from judge.core.instance import Instance
from judge.core.terms import Rule

INFERENCES = frozenset({Rule.FORWARD_CHECKING, Rule.AC3})


@dataclass(frozen=True)
class FaultySolver:
    """A solver that follows `rules` but for one near miss."""

    miss: NearMiss
    rules: frozenset[Rule]

    @property
    def solver(self) -> Solver:
        return self.miss.solver(self.rules)

    @property
    def order(self) -> frozenset[Rule]:
        return self.rules & {Rule.FIXED_ORDER, Rule.MRV, Rule.DEGREE}

    @property
    def order_is_fixed(self) -> bool:
        """Its order of variables hardly depends on its tie-breaks."""
        return self.order in ({Rule.FIXED_ORDER}, {Rule.MRV, Rule.DEGREE})


def faulty_solvers(required: Collection[Rule], instance_type: type[Instance]) -> list[FaultySolver]:
    """Each near miss in a solver that does more than is asked, and in one that does no more.

    The former seldom meets a dead end, where some faults would show.
    """
    asked, all_are_neighbors = frozenset(required), instance_type.all_are_neighbors
    ordered = asked if Rule.FIXED_ORDER in asked else asked | {Rule.MRV}
    strongest = ordered | {Rule.LCV} | INFERENCES
    if Rule.MRV in strongest and not all_are_neighbors:
        strongest |= {Rule.DEGREE}
    found = (
        FaultySolver(miss, rules - INFERENCES if miss.inference else rules)
        for rules in (strongest, ordered, asked)
        for miss in NEAR_MISSES
        if miss.rule in asked
        and miss.simulated
        and (not miss.rare or _can_show(miss, rules, instance_type))
        # Boards cannot be built to suit every solver.
        and not (miss.rare and all_are_neighbors and rules != asked)
        # These show only on paths that are not refuted, where the others spend little of a search.
        and not (miss.stale and rules != strongest)
        and not (miss.needs_sparse_graph and all_are_neighbors)
        and not (miss.hidden_by_mrv and Rule.MRV in rules)
    )
    return list(dict.fromkeys(found))


def _can_show(miss: NearMiss, rules: frozenset[Rule], instance_type: type[Instance]) -> bool:
    """Whether the kind's probes can bring such a solver to where this rare near miss shows."""
    # Once arc consistency is done with the last few columns of a board, no choice is left.
    if instance_type.all_are_neighbors and miss.rule is Rule.MRV and Rule.AC3 in rules:
        return False
    # Other kinds expose the rest in ways that the simulation does not count, or cannot at all.
    if miss.rule is not Rule.LCV and not instance_type.offers_rare_chances:
        return False
    # A solver with no rule for its order is simulated in a random one, which no real one takes.
    return bool(rules & {Rule.MRV, Rule.FIXED_ORDER})
