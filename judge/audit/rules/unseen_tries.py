"""What can be told of AC-3 where the tries that fail at once do not show.

That is so for a watched solver, and for a trace line that stands after the inference. An AC-3 that
stops early then often goes just one step too far: it lets a refuted state through, and rejects
every try from there unseen. No try is made on a refuted path, and so none breaks the rule.
"""

from collections.abc import Sequence

from judge.audit.evidence import MissingEvidence
from judge.audit.model.packed import Pruning
from judge.audit.model.state import State
from judge.audit.rules.counting import ENOUGH_CHANCES
from judge.audit.trace.searches import TracedSearch


def lets_dead_ends_through(searches: Sequence[TracedSearch]) -> MissingEvidence | None:
    """It propagates before a try shows, and yet some try that shows is one that AC-3 refutes.

    That is no violation: the solver may finish its propagation at the start of the next call.
    """
    choices = [node for search in searches for node in search.tree.choices]
    refuted = [node.state for node in choices if node.state.refuted()]
    if not refuted or any(state.refuted(Pruning.LEGAL) for state in refuted):
        return None
    skipped = (state for node in choices if node.left for state in node.skipped())
    # What hidden singles took from its domains was never tried, seen or unseen.
    uses_units = searches[0].model.units and not any(
        node.before.depth and node.is_ruled_out_by(Pruning.HIDDEN_SINGLES) for node in choices
    )
    pruning = Pruning.HIDDEN_SINGLES if uses_units else Pruning.ARCS
    if sum(_takes_propagation(state, pruning) for state in skipped) < ENOUGH_CHANCES:
        return None
    say = searches[0].instance.words.say
    return MissingEvidence(say("audit.dead_ends_let_through"), say("audit.few_chances_hint"))


def _takes_propagation(state: State, pruning: Pruning) -> bool:
    """It is refuted, but not by forward checking from the pruned domains before it."""
    assert state.parent
    domains = state.parent.domains(pruning) & state.legal
    return state.refuted() and not state.model.emptied(domains)
