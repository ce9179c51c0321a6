"""Whether a try that breaks an ordering rule under every reading is enough to accuse the solver.

The readings are a finite list, and a right solver may prune more than any of them does. It then
chooses by smaller domains than the judge's, and seems to break the rule. So one of two things must
be shown too: that the solver has no such inference, or that no inference could explain the try.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from judge.audit.model.packed import UNPROPAGATED, Pruning, Undecided
from judge.audit.model.state import State
from judge.audit.rules.interpretation import PathInterpretation
from judge.audit.rules.readings import Counting, Reading
from judge.audit.trace.tree import Node
from judge.core.terms import Rule

_ENOUGH_SIGNS = 3
# Each costs several searches by the judge.
_MOST_NODES_EXAMINED = 60


def prunes_no_more_than_arcs(paths: PathInterpretation) -> bool:
    """Arc consistency explains all that it skips, and it enters dead ends that more would avoid."""
    if not paths.is_explained_by_arcs:
        return False
    if paths.features.has_tables and not _keeps_to_a_known_pruning(paths):
        return False
    left = [node for search in paths.probes for node in search.tree.choices if node.left]
    signs = [_lacks_trial_assignments]
    if paths.features.has_units:
        signs.append(_lacks_hidden_singles)
    return all(
        len(list(islice(filter(sign, left), _ENOUGH_SIGNS))) == _ENOUGH_SIGNS for sign in signs
    )


def units_could_explain(paths: PathInterpretation, rule: Rule) -> bool:
    """Some reading is broken only where hidden singles or twins prune, if it uses them in part."""
    choices = (node for search in paths.probes for node in search.tree.choices)
    if not paths.features.has_units or all(n.is_explained_by(Pruning.LEGAL) for n in choices):
        return False

    def they_prune(node: Node) -> bool:
        return node.domains(Pruning.HIDDEN_SINGLES_AND_TWINS) != node.domains(Pruning.ARCS)

    counts = (each for each in paths.counts(rule) if each.reading.pruning is not Pruning.OWN)
    return any(all(map(they_prune, each.violations)) for each in counts)


def no_inference_explains(paths: PathInterpretation, rule: Rule) -> bool:
    """Each reading is broken at a try where every value left belongs to a solution.

    No sound inference can prune anything there, so the solver's domains are the judge's. Only the
    tries before the solver first goes back count: later it may have dropped values that failed.
    """
    first_descents = {node for search in paths.probes for node in search.tree.first_descent()}
    counts = [each for each in paths.counts(rule) if each.reading.pruning is Pruning.ARCS]
    known: dict[State, bool] = {}

    def cannot_be_pruned(state: State) -> bool:
        if state not in known:
            known[state] = _all_values_are_in_solutions(state)
        return known[state]

    def is_certain(node: Node, reading: Reading) -> bool:
        return all(map(cannot_be_pruned, _states_read(node, reading)))

    return bool(counts) and all(
        any(is_certain(node, each.reading) for node in _shallowest(each.violations, first_descents))
        for each in counts
    )


def _keeps_to_a_known_pruning(paths: PathInterpretation) -> bool:
    """On a wide constraint, a check of one's own prunes less than arc consistency at one step, and
    more at another, so that what it skips says little."""
    choices = [node for search in paths.probes for node in search.tree.choices]
    return any(
        all(node.is_explained_by(pruning) for node in choices)
        and not any(node.before.depth and node.is_ruled_out_by(pruning) for node in choices)
        for pruning in (*UNPROPAGATED, Pruning.SINGLES, Pruning.ARCS)
    )


def _lacks_trial_assignments(node: Node) -> bool:
    """A solver that tried out each value beforehand would not have come to this try."""
    state, model = node.state, node.state.model
    if state.depth < 2:  # Many solvers infer nothing before their first choice.
        return False
    if state.refuted():
        return True
    several = model.members(model.more_than(state.domains(Pruning.ARCS), 1))
    return bool(node.tried) and any(state.every_value_fails(v, Pruning.ARCS) for v in several)


def _lacks_hidden_singles(node: Node) -> bool:
    return (
        bool(node.earlier) and node.before.depth > 0 and node.before.refuted(Pruning.HIDDEN_SINGLES)
    )


def _shallowest(violations: Sequence[Node], among: set[Node]) -> list[Node]:
    found = sorted(filter(among.__contains__, violations), key=lambda node: node.state.depth)
    return found[:_MOST_NODES_EXAMINED]


def _states_read(node: Node, reading: Reading) -> Iterator[State]:
    """Those whose domains decide this try."""
    before, variable = node.before, node.state.variable
    yield before
    if reading.counting in (Counting.AFTER_NEIGHBORS, Counting.AFTER_ALL):
        for value in before.model.values(before.domains(Pruning.ARCS), variable):
            yield before.child(variable, value)


def _all_values_are_in_solutions(state: State) -> bool:
    model, domains = state.model, state.domains(Pruning.ARCS)
    # A solver may check a wide constraint in part, and so keep any of the legal values.
    if model.emptied(domains) or (model.features.has_tables and domains != state.legal):
        return False
    unseen = domains
    while unseen:
        bit = unseen & -unseen
        variable = next(model.members(model.more_than(bit, 0)))
        try:
            solution = model.some_solution(domains & ~model.fields[variable] | bit)
        except Undecided:
            return False
        if solution is None:
            return False
        unseen &= ~sum(model.bit(*step) for step in enumerate(solution))
    return True
