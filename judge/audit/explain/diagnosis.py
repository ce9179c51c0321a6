"""Names the near miss that explains every trace, if one does.

The near misses of the broken rule are tried in the order of `NEAR_MISSES`, and the first that fits
is named. This can change a verdict too: `verdicts.py` does not put a wrong order down to unknown
inference if `is_another_order` holds.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from math import inf

from judge.audit.findings import Diagnosis
from judge.audit.model.packed import Pruning
from judge.audit.probes.near_misses import (
    LAST_FEW,
    NEAR_MISSES,
    Inference,
    NearMiss,
    ValueKey,
    VariableKey,
)
from judge.audit.rules.counting import ENOUGH_CHANCES, count, readings_of
from judge.audit.rules.readings import Reading, untried
from judge.audit.trace.searches import TracedSearch
from judge.audit.trace.tree import Node, SearchTree
from judge.core.terms import Rule

# Fewer tries than this would fit too many near misses.
_FEWEST_TRIES = 20


def diagnose(
    rule: Rule, searches: Sequence[TracedSearch], prunings: Sequence[Pruning]
) -> Diagnosis | None:
    trees, instance = [search.tree for search in searches], searches[0].instance
    if sum(len(tree.nodes) for tree in trees) < _FEWEST_TRIES:
        return None
    for miss in NEAR_MISSES:
        applies = miss.rule is rule and not (miss.needs_sparse_graph and instance.all_are_neighbors)
        if applies and miss.recognisable and _explains(miss, trees, prunings):
            return Diagnosis(miss.name, instance.words.say(f"diagnosis.{miss.name}"))
    return None


def is_another_order(diagnosis: Diagnosis | None) -> bool:
    """The solver is seen to follow a rule of its own at every try, not just to slip at some."""
    misses = (miss for miss in NEAR_MISSES if diagnosis and miss.name == diagnosis.name)
    misses = (miss for miss in misses if miss.name != "mrv_dropped_at_the_end")
    return any((miss.variable_keys or miss.value_key) and not miss.inference for miss in misses)


def _explains(miss: NearMiss, trees: Sequence[SearchTree], prunings: Sequence[Pruning]) -> bool:
    """Every try is one that a solver with this near miss could have made."""
    choices = [node for tree in trees for node in tree.choices]
    if miss.name == "overlooks_emptied":
        alive = [node for node in choices if not node.before.refuted(Pruning.LEGAL)]
        return not count(Reading(Rule.MRV, Pruning.LEGAL), alive, 1).violations
    if miss.name == "mrv_dropped_at_the_end":
        early = [node for node in choices if node.before.unassigned.bit_count() > 2 * LAST_FEW]
        return _kept_only_at(Rule.MRV, early, choices)
    if miss.variable_keys:
        firsts = [node for node in choices if not node.earlier]
        return any(
            all(_picks_by(key, pruning, node) for node in firsts)
            and any(_tells_apart(key, miss.rule, pruning, node) for node in firsts)
            for key in miss.variable_keys
            for pruning in prunings
        )
    if miss.name == "all_values_tie":
        return any(_one_order_fits(pruning, choices) for pruning in prunings)
    if key := miss.value_key:
        return any(
            all(_lead(key, pruning, node) >= 0 for node in choices)
            # A key under which all values tie would fit any order.
            and sum(0 < _lead(key, pruning, node) < inf for node in choices) >= ENOUGH_CHANCES
            for pruning in prunings
        )
    if miss.stale:
        return _kept_only_at(
            miss.rule, [v for each in trees for v in each.first_descent()], choices
        )
    if not miss.sorts:
        return _kept_only_at(miss.rule, [node for node in choices if not node.earlier], choices)
    return _explains_backtracks(miss, trees)


def _explains_backtracks(miss: NearMiss, trees: Sequence[SearchTree]) -> bool:
    nodes = [node for tree in trees for node in tree.nodes]
    choices = [node for node in nodes if node.state.consistent]
    if not miss.tests:
        return not any(node.left and node.state.unassigned and not node.continued for node in nodes)
    if any(node.continued and not node.state.consistent for node in nodes):
        return False
    if miss.most_values:
        return all(node.earlier.bit_count() < miss.most_values for node in choices)
    if miss.inference is Inference.NOT_UNDONE:
        stale = [each for tree in trees for each in _pruned_earlier(tree)]
        return bool(stale) and all(stale)
    if miss.inference is Inference.NONE:
        return all(map(_is_plain, trees))
    heeds_emptied = not any(node.before.refuted(Pruning.LEGAL) for node in choices)
    if miss.inference is Inference.FORWARD:
        return heeds_emptied and all(node.is_explained_by(Pruning.LEGAL) for node in choices)
    return (
        heeds_emptied == (miss.inference is Inference.SWEEP)
        and all(node.is_explained_by(Pruning.ARCS) for node in choices)
        and not all(node.is_explained_by(Pruning.LEGAL) for node in choices)
    )


def _picks_by(key: VariableKey, pruning: Pruning, node: Node) -> bool:
    """This try's variable has the least key, or propagation leaves no choice to judge."""
    before, model = node.before, node.before.model
    domains, waiting = before.domains(pruning), before.unassigned
    if pruning is not Pruning.LEGAL:
        waiting &= model.more_than(domains, 1)
        if before.refuted(pruning) or not waiting & model.flags[node.state.variable]:
            return True
    least = min(key(before, domains, variable) for variable in model.members(waiting))
    return key(before, domains, node.state.variable) == least


def _tells_apart(key: VariableKey, rule: Rule, pruning: Pruning, node: Node) -> bool:
    """A key under which all rivals tie would fit any order, as a Sudoku's 20 neighbours do."""
    before, model = node.before, node.before.model
    domains, rivals = before.domains(pruning), list(model.members(before.unassigned))
    if rule is Rule.DEGREE:
        left = model.count(domains, node.state.variable)
        rivals = [variable for variable in rivals if model.count(domains, variable) == left]
    return len({key(before, domains, variable) for variable in rivals}) > 1


def _passed_values(pruning: Pruning, node: Node) -> list[int]:
    """Those that it put after this try's; one that fails at once may have gone untraced."""
    step = node.state
    others = (value for value in untried(node, pruning) if value != step.value)
    return [value for value in others if not node.before.child(step.variable, value).refuted()]


def _lead(key: ValueKey, pruning: Pruning, node: Node) -> float:
    """By how much this try's value comes before the next under that key."""
    before, variable = node.before, node.state.variable
    domains = before.domains(pruning)
    own = key(before, domains, variable, node.state.value)
    others = (key(before, domains, variable, x) for x in _passed_values(pruning, node))
    return min(others, default=inf) - own


def _one_order_fits(pruning: Pruning, choices: Sequence[Node]) -> bool:
    """One fixed order of values fits every try.

    It need not be the order given: the values may be kept in a set.
    """
    order: TopologicalSorter[tuple[int, int]] = TopologicalSorter()
    for node in choices:
        width = node.state.model.width
        order.add((width, node.state.value), *((width, x) for x in _passed_values(pruning, node)))
    try:
        order.prepare()
    except CycleError:
        return False
    return True


def _kept_only_at(rule: Rule, some: Sequence[Node], every: Sequence[Node]) -> bool:
    """Under one reading, the rule is kept at many of `some` tries, and often broken at others."""
    for reading in readings_of(rule, every[0].state.model.features) if every else ():
        counted = count(reading, some, 1)
        if not counted.violations and counted.chances >= _FEWEST_TRIES:
            return len(count(reading, every, ENOUGH_CHANCES).violations) >= ENOUGH_CHANCES
    return False


def _is_plain(tree: SearchTree) -> bool:
    """It skips no legal value, and turns back only when the next variable has none."""
    # With the same variables assigned, most orders take the same one next.
    taken_next = defaultdict(set)
    for node in tree.nodes:
        taken_next[node.before.unassigned].add(node.state.variable)
    is_regular = all(len(variables) == 1 for variables in taken_next.values())
    for node in tree.choices:
        state = node.state
        if not node.left or state.immediate_solutions():
            continue
        known = taken_next[state.unassigned] if is_regular else set()
        if node.tried:
            stuck = not any(node.skipped())
        else:
            candidates = known or state.model.members(state.unassigned)
            stuck = any(not state.model.count(state.legal, variable) for variable in candidates)
        if not stuck:
            return False
    return True


def _pruned_earlier(tree: SearchTree) -> Iterator[bool]:
    """For each promising value skipped or state given up, whether old prunings account for it."""
    model = tree.root.state.model
    pruned, path = 0, [tree.root]
    for node in tree.choices:
        while path[-1].state is not node.before and len(path) > 1:
            step = path.pop().state
            pruned |= path[-1].state.ruled_out_by(step.variable, step.value) & model.fields_of(
                step.unassigned
            )
        if path[-1].left and not node.earlier:
            skipped = (state for state in path[-1].skipped() if not state.refuted())
            yield from (bool(pruned & model.bit(each.variable, each.value)) for each in skipped)
        if (
            node.left
            and not node.tried
            and not node.state.immediate_solutions()
            and not node.is_dead_end(Pruning.ARCS)
        ):
            yield bool(model.emptied(node.state.legal & ~pruned) & node.state.unassigned)
        path.append(node)
