"""Judges the tries of a search against one rule, under one reading.

The result is the tries that broke the rule, and the number of *chances*: steps at which a solver
without the rule could have been caught. Where no choice could break a rule, nothing is proved.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from judge.audit.model.packed import UNPROPAGATED, Features, Pruning
from judge.audit.model.state import State
from judge.audit.rules.readings import (
    ORDERING_RULES,
    Reading,
    chosen,
    costs,
    readings,
    readings_under,
)
from judge.audit.trace.tree import Node
from judge.core.terms import Rule

ENOUGH_CHANCES = 5


@dataclass
class RuleCount:
    reading: Reading
    chances: int = 0
    violations: list[Node] = field(default_factory=list)


def readings_of(rule: Rule, features: Features) -> tuple[Reading, ...]:
    if rule in ORDERING_RULES:
        return readings(rule, features)
    return (Reading(rule, Pruning.ARCS if rule is Rule.AC3 else Pruning.LEGAL),)


class RuleCounts:
    """One rule under its accepted readings, each counted only as far as a question needs.

    Later readings are not worked out once one fits with chances enough. `further` gives the
    prunings that are accepted only from a solver that is seen to use them.
    """

    def __init__(
        self,
        rule: Rule,
        features: Features,
        nodes: Sequence[Node],
        further: Callable[[], Iterable[Pruning]],
    ) -> None:
        self._nodes, self._common = nodes, readings_of(rule, features)
        self._readings: list[Reading] = []
        self._more_readings = _accepted_readings(rule, features, nodes, further)
        self._whole: dict[Reading, RuleCount] = {}

    @cached_property
    def every(self) -> list[RuleCount]:
        """Best first."""
        return sorted(self._counts(0), key=_best_first)

    @cached_property
    def unbroken(self) -> RuleCount | None:
        """The best, if it has no violation."""
        kept = (each for each in self._counts(1) if not each.violations)
        return min(kept, key=_best_first, default=None)

    @property
    def best(self) -> RuleCount:
        return self.unbroken or self.every[0]

    def _counts(self, enough: int) -> Iterator[RuleCount]:
        for reading in self._accepted():
            counted = self._whole.get(reading) or self._count(reading, enough)
            has_chances = counted.chances >= ENOUGH_CHANCES
            # A reading that leaves no choice says nothing against one that shows a wrong choice.
            if has_chances or reading in self._common:
                yield counted
            if has_chances and not counted.violations:
                return

    def _accepted(self) -> Iterator[Reading]:
        yield from self._readings
        for reading in self._more_readings:
            self._readings.append(reading)
            yield reading

    def _count(self, reading: Reading, enough: int) -> RuleCount:
        # The solver's own domains are known for the probes only.
        own = reading.pruning is Pruning.OWN
        counted = count(reading, [n for n in self._nodes if n.own] if own else self._nodes, enough)
        if not enough or len(counted.violations) < enough:
            self._whole[reading] = counted
        return counted


def _best_first(counted: RuleCount) -> tuple[int, int]:
    return len(counted.violations), -counted.chances


def _accepted_readings(
    rule: Rule, features: Features, nodes: Sequence[Node], further: Callable[[], Iterable[Pruning]]
) -> Iterator[Reading]:
    # Within units nearly every variable is forced, so a propagated reading judges few choices.
    if rule is Rule.MRV and features.has_units and is_seen_not_to_propagate(nodes):
        yield Reading(rule, Pruning.LEGAL)
        return
    for reading in readings_of(rule, features):
        # So lenient a reading is only for a solver that is seen to look beyond forward checking.
        choices = (node for node in nodes if node.state.consistent)
        if reading.in_between and all(node.is_explained_by(Pruning.LEGAL) for node in choices):
            break
        yield reading
    if rule in ORDERING_RULES:
        for pruning in further():
            yield from readings_under(rule, features, (pruning,))
    elif rule is Rule.AC3 and Pruning.ARCS_FROM_TRIES in further():
        yield Reading(rule, Pruning.ARCS_FROM_TRIES)


def is_seen_not_to_propagate(nodes: Sequence[Node]) -> bool:
    """It searches beneath values that propagation rules out, and skips none that is legal."""
    choices = [node for node in nodes if node.state.consistent]
    signs = (n for n in choices if n.tried and n.before.depth and n.is_ruled_out_by(Pruning.ARCS))
    return len(list(islice(signs, ENOUGH_CHANCES))) == ENOUGH_CHANCES and all(
        node.is_explained_by(Pruning.LEGAL) for node in choices
    )


def count(reading: Reading, nodes: Sequence[Node], enough: int = 0) -> RuleCount:
    """Given `enough`, it may stop at that many violations."""
    counted = RuleCount(reading)
    rule, orders = reading.rule, reading.rule in ORDERING_RULES
    for node in nodes:
        chances = 0
        if rule is Rule.BACKTRACKING:
            broken = node.continued and node.before.consistent and not node.state.consistent
            model = node.state.model
            if node.before.consistent:
                chances = model.count(node.before.legal, node.state.variable) < model.count(
                    model.initial, node.state.variable
                )
        elif not node.state.consistent:
            continue
        elif orders:
            if not (options := costs(node, reading)):
                continue
            least = min(options.values())
            broken = options.get(chosen(node, rule), least) > least
            chances = max(options.values()) > least
        else:
            broken = node.before.depth > 0 and node.before.refuted(reading.pruning)
            passed = () if broken else _passed_over(node)
            chances = sum(_needs_inference(rule, state) for state in (node.state, *passed))
        counted.chances += chances or broken
        if broken:
            counted.violations.append(node)
            if len(counted.violations) == enough:
                return counted
    if rule is Rule.MRV and (reading.in_between or reading.pruning not in UNPROPAGATED):
        unexcused = _choices_without_propagation(nodes) or _choices_beside_empty_domain(nodes)
        known = set(counted.violations)
        unexcused = [node for node in unexcused if node not in known]
        counted.chances += len(unexcused)
        counted.violations += unexcused
    return counted


def _choices_without_propagation(nodes: Sequence[Node]) -> list[Node]:
    """The real choices that break MRV by legal values, if the solver plainly does not propagate.

    Near the end of a search, propagation settles or refutes nearly everything, and so would excuse
    any order there.
    """
    choices = [node for node in nodes if node.state.consistent]
    if not any(node.before.refuted(Pruning.SINGLES) for node in choices) or not all(
        node.is_explained_by(Pruning.LEGAL) for node in choices
    ):
        return []
    found = [
        node
        for node in count(Reading(Rule.MRV, Pruning.LEGAL), choices).violations
        if node.before.model.count(node.before.legal, node.state.variable) > 1
    ]
    # It may propagate only to count, which its other choices would show.
    judged = sum(bool(costs(node, Reading(Rule.MRV, Pruning.ARCS))) for node in found)
    return found if judged < ENOUGH_CHANCES else []


def _choices_beside_empty_domain(nodes: Sequence[Node]) -> list[Node]:
    """The real choices made beside an emptied variable, if no choice shows any propagation.

    Refuted paths go unjudged for the sake of a solver whose propagation has failed. That must not
    excuse one that counts legal values and overlooks a count of none.
    """
    picks = [node for node in nodes if node.state.consistent and node.picks_variable]
    found = [
        node
        for node in picks
        if node.before.refuted(Pruning.LEGAL)
        and node.before.model.count(node.before.legal, node.state.variable) > 1
    ]
    if not found:
        return []
    alive = [node for node in picks if not node.before.refuted()]
    return [] if count(Reading(Rule.MRV, Pruning.LEGAL), alive, 1).violations else found


def _passed_over(node: Node) -> Iterable[State]:
    """A solver that traces after inference shows its failures only by skipping them."""
    if not node.left:
        return ()
    if node.tried:
        return node.skipped()
    return () if node.state.refuted() else node.failing_tries(Pruning.ARCS)


def _needs_inference(rule: Rule, state: State) -> bool:
    """This state is a dead end, but a solver that looked less far ahead could go on from it."""
    if rule is Rule.AC3 and state.refuted(Pruning.LEGAL):
        return False
    return state.refuted() and bool(state.unassigned & state.model.more_than(state.legal, 0))
