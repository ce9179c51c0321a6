"""Names the near miss that explains every trace, if one does."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

from judge.audit.findings import Diagnosis
from judge.audit.near_misses import NEAR_MISSES, Inference, NearMiss, ValueKey, VariableKey
from judge.audit.readings import Reading, untried
from judge.audit.rules import ENOUGH_CHANCES, count, readings_of
from judge.audit.runs import Run
from judge.audit.search import Search, Visit
from judge.audit.space import View
from judge.audit.words import Words
from judge.core.terms import Rule

# Fewer tries than this would fit too many stories.
_FEWEST_TRIES = 20


def diagnose(rule: Rule, runs: Sequence[Run]) -> Diagnosis | None:
    searches = [run.search for run in runs]
    if sum(len(search.visits) for search in searches) < _FEWEST_TRIES:
        return None
    space = searches[0].root.state.space
    for miss in NEAR_MISSES:
        told = miss.rule is rule and miss.message and not (miss.maps_only and space.is_board)
        if told and _explains(miss, searches):
            return Diagnosis(miss.name, Words.of(space.instance).fill(miss.message))
    return None


def _explains(miss: NearMiss, searches: Sequence[Search]) -> bool:
    views = searches[0].root.state.space.views
    choices = [visit for search in searches for visit in search.choices]
    if miss.name == "overlooks_emptied":
        alive = [visit for visit in choices if not visit.before.refuted(View.LEGAL)]
        return not count(Reading(Rule.MRV, View.LEGAL), alive).violations
    if miss.variable_keys:
        firsts = [visit for visit in choices if not visit.earlier]
        return any(
            all(_picks_by(key, view, visit) for visit in firsts)
            for key in miss.variable_keys
            for view in views
        )
    if miss.name == "all_values_tie":
        return any(_one_order_fits(view, choices) for view in views)
    if key := miss.value_key:
        return any(all(_orders_by(key, view, visit) for visit in choices) for view in views)
    if miss.stale:
        return _kept_only_at(miss.rule, [v for each in searches for v in _descent(each)], choices)
    if not miss.sorts:
        return _kept_only_at(miss.rule, [visit for visit in choices if not visit.earlier], choices)
    return _explains_retreats(miss, searches)


def _explains_retreats(miss: NearMiss, searches: Sequence[Search]) -> bool:
    visits = [visit for search in searches for visit in search.visits]
    choices = [visit for visit in visits if visit.state.consistent]
    if not miss.tests:
        return not any(visit.left and visit.state.open and not visit.continued for visit in visits)
    if any(visit.continued and not visit.state.consistent for visit in visits):
        return False
    if not miss.retries:
        return not any(visit.earlier for visit in choices)
    if miss.inference is Inference.NOT_UNDONE:
        stale = [each for search in searches for each in _pruned_earlier(search)]
        return bool(stale) and all(stale)
    if miss.inference is Inference.NONE:
        return all(map(_is_plain, searches))
    heeds_emptied = not any(visit.before.refuted(View.LEGAL) for visit in choices)
    if miss.inference is Inference.FORWARD:
        return heeds_emptied and all(visit.prunes_within(View.LEGAL) for visit in choices)
    return (
        heeds_emptied == (miss.inference is Inference.SWEEP)
        and all(visit.prunes_within(View.ARCS) for visit in choices)
        and not all(visit.prunes_within(View.LEGAL) for visit in choices)
    )


def _picks_by(key: VariableKey, view: View, visit: Visit) -> bool:
    before, space = visit.before, visit.before.space
    domains, waiting = before.domains(view), before.open
    if view is not View.LEGAL:
        waiting &= space.more_than(domains, 1)
        if before.refuted(view) or not waiting & space.guards[visit.state.variable]:
            return True
    least = min(key(before, domains, variable) for variable in space.members(waiting))
    return key(before, domains, visit.state.variable) == least


def _passed_values(view: View, visit: Visit) -> list[int]:
    """Those that it put after this try's; one that fails at once may have gone untraced."""
    step = visit.state
    others = (value for value in untried(visit, view) if value != step.value)
    return [value for value in others if not visit.before.child(step.variable, value).refuted()]


def _orders_by(key: ValueKey, view: View, visit: Visit) -> bool:
    before, variable = visit.before, visit.state.variable
    domains = before.domains(view)
    own = key(before, domains, variable, visit.state.value)
    return all(key(before, domains, variable, x) >= own for x in _passed_values(view, visit))


def _one_order_fits(view: View, choices: Sequence[Visit]) -> bool:
    """It need not be the order given: the values may be kept in a set."""
    order: TopologicalSorter[tuple[int, int]] = TopologicalSorter()
    for visit in choices:
        width = visit.state.space.width
        order.add((width, visit.state.value), *((width, x) for x in _passed_values(view, visit)))
    try:
        order.prepare()
    except CycleError:
        return False
    return True


def _descent(search: Search) -> Iterator[Visit]:
    """The tries before it first goes back."""
    for depth, visit in enumerate(search.choices):
        if visit.before.depth != depth:
            return
        yield visit


def _kept_only_at(rule: Rule, some: Sequence[Visit], every: Sequence[Visit]) -> bool:
    """Under one reading, the rule is kept at many of `some` tries, and often broken at others."""
    for reading in readings_of(rule, every[0].state.space.views if every else ()):
        tally = count(reading, some)
        if not tally.violations and tally.chances >= _FEWEST_TRIES:
            return len(count(reading, every).violations) >= ENOUGH_CHANCES
    return False


def _is_plain(search: Search) -> bool:
    """It skips no legal value, and turns back only when the next variable has none."""
    # With the same variables assigned, most orders take the same one next.
    taken_next = defaultdict(set)
    for visit in search.visits:
        taken_next[visit.before.open].add(visit.state.variable)
    is_regular = all(len(variables) == 1 for variables in taken_next.values())
    for visit in search.choices:
        state = visit.state
        if not visit.left or state.solved():
            continue
        known = taken_next[state.open] if is_regular else set()
        if visit.tried:
            stuck = not any(visit.skipped())
        else:
            candidates = known or state.space.members(state.open)
            stuck = any(not state.space.count(state.legal, variable) for variable in candidates)
        if not stuck:
            return False
    return True


def _pruned_earlier(search: Search) -> Iterator[bool]:
    """For each promising value skipped or state given up, whether old prunings account for it."""
    space = search.root.state.space
    pruned, path = 0, [search.root]
    for visit in search.choices:
        while path[-1].state is not visit.before and len(path) > 1:
            step = path.pop().state
            pruned |= space.clashes[step.variable][step.value] & space.fields_of(step.open)
        if path[-1].left and not visit.earlier:
            skipped = (state for state in path[-1].skipped() if not state.refuted())
            yield from (bool(pruned & space.bit(each.variable, each.value)) for each in skipped)
        if (
            visit.left
            and not visit.tried
            and not visit.state.solved()
            and not visit.is_dead_end(View.ARCS)
        ):
            yield bool(space.emptied(visit.state.legal & ~pruned) & visit.state.open)
        path.append(visit)
