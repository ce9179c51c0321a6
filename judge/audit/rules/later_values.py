"""What a search does once the first value of a variable has failed.

With good heuristics that is seldom, so a fault there can hide behind many steps that are right.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from judge.audit.evidence import MissingEvidence
from judge.audit.model.packed import Pruning, Undecided
from judge.audit.model.state import State
from judge.audit.rules.counting import count
from judge.audit.rules.readings import Reading
from judge.audit.trace.searches import GaveUp, TracedSearch
from judge.audit.trace.tree import Node, SearchTree
from judge.core.messages import Message
from judge.core.terms import Rule

_ENOUGH_LATER_CHANCES = 3


def dropped_solutions(tree: SearchTree) -> Iterator[GaveUp]:
    """Each state that the search left with a solution beneath a value that it never tried."""
    for node in _failed(tree):
        with suppress(Undecided):
            if solution := next(filter(None, (each.solution() for each in node.skipped())), None):
                yield GaveUp(solution, node)


def lost_at_third_value(searches: Sequence[TracedSearch]) -> list[tuple[TracedSearch, GaveUp]]:
    """Where a solver that never tries a third value needed one, whatever it answered in the end.

    A misplaced trace line can also seem to leave a solution, but it does not hide every third try.
    """
    if _tries_a_third_value(searches):
        return []
    found = []
    for search in searches:
        dropped = dropped_solutions(search.tree)
        lost = (each for each in dropped if each.branch and each.branch.tried.bit_count() == 2)
        if first := next(lost, None):
            found.append((search, first))
    return found


def untested_later_values(
    reading: Reading, searches: Sequence[TracedSearch]
) -> MissingEvidence | None:
    """Why a rule that no try breaks is still not shown to hold after a variable's first value."""
    instance = searches[0].instance
    say = instance.words.say
    if reading.rule is Rule.LCV and instance.offers_rare_chances:
        later = [node for each in searches for node in each.tree.choices if not node.picks_variable]
        if count(reading, later).chances < _ENOUGH_LATER_CHANCES:
            return MissingEvidence(say("audit.lcv_only_at_first"), say("audit.few_chances_hint"))
    if reading.rule is Rule.BACKTRACKING and not _tries_a_third_value(searches):
        failed = (node for each in searches for node in _failed(each.tree))
        if not instance.offers_rare_chances:
            # Elsewhere, an inference that the judge does not know may have removed the third.
            failed = (node for node in failed if _has_three_values_everywhere(node.state))
        if _skips_an_open_value(node for node in failed if node.tried.bit_count() == 2):
            return MissingEvidence(
                say("audit.no_third_value"), Message("audit.no_third_value_hint")
            )
    return None


def _failed(tree: SearchTree) -> Iterator[Node]:
    return (node for node in (tree.root, *tree.choices) if node.left and not node.led_to_solution)


def _tries_a_third_value(searches: Sequence[TracedSearch]) -> bool:
    return any(node.earlier.bit_count() > 1 for each in searches for node in each.tree.choices)


def _has_three_values_everywhere(state: State) -> bool:
    model, domains = state.model, state.domains(Pruning.ARCS)
    return all(model.count(domains, each) >= 3 for each in model.members(state.unassigned))


def _skips_an_open_value(nodes: Iterable[Node]) -> bool:
    return any(not state.refuted() for node in nodes for state in node.skipped())
