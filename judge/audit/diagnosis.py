"""Names the near miss that explains every trace, if one does."""

from collections.abc import Iterator, Sequence

from judge.audit.findings import Diagnosis
from judge.audit.near_misses import NEAR_MISSES, Inference, NearMiss, ValueKey, VariableKey
from judge.audit.readings import untried
from judge.audit.runs import Run
from judge.audit.search import Visit
from judge.audit.space import View
from judge.audit.words import Words
from judge.problems.terms import Rule

# Fewer tries than this would fit too many stories.
_FEWEST_TRIES = 20


def diagnose(rule: Rule, runs: Sequence[Run]) -> Diagnosis | None:
    if sum(len(run.search.visits) for run in runs) < _FEWEST_TRIES:
        return None
    space = runs[0].search.root.state.space
    for miss in NEAR_MISSES:
        told = miss.rule is rule and miss.message and not (miss.maps_only and space.is_board)
        if told and _explains(miss, runs):
            return Diagnosis(miss.name, Words.of(space.instance).fill(miss.message))
    return None


def _explains(miss: NearMiss, runs: Sequence[Run]) -> bool:
    views = runs[0].search.root.state.space.views
    choices = [visit for run in runs for visit in run.search.choices]
    if miss.variable_keys:
        firsts = [visit for visit in choices if not visit.earlier]
        return any(
            all(_picks_by(key, view, visit) for visit in firsts)
            for key in miss.variable_keys
            for view in views
        )
    if key := miss.value_key:
        return any(all(_orders_by(key, view, visit) for visit in choices) for view in views)
    visits = [visit for run in runs for visit in run.search.visits]
    if not miss.tests:
        return not any(visit.left and visit.state.open and not visit.continued for visit in visits)
    if any(visit.continued and not visit.state.consistent for visit in visits):
        return False
    if not miss.retries:
        return not any(visit.earlier for visit in choices)
    if miss.inference is Inference.NOT_UNDONE:
        stale = [each for run in runs for each in _pruned_earlier(run)]
        return bool(stale) and all(stale)
    looks_ahead = miss.inference is Inference.FORWARD
    return all(_prunes_just(visit, looks_ahead=looks_ahead) for visit in choices)


def _picks_by(key: VariableKey, view: View, visit: Visit) -> bool:
    before, space = visit.before, visit.before.space
    domains, waiting = before.domains(view), before.open
    if view is not View.LEGAL:
        waiting &= space.more_than(domains, 1)
        if before.refuted(view) or not waiting & space.guards[visit.state.variable]:
            return True
    least = min(key(before, domains, variable) for variable in space.members(waiting))
    return key(before, domains, visit.state.variable) == least


def _orders_by(key: ValueKey, view: View, visit: Visit) -> bool:
    before, variable = visit.before, visit.state.variable
    domains = before.domains(view)
    own = key(before, domains, variable, visit.state.value)
    return all(
        key(before, domains, variable, value) >= own or before.child(variable, value).refuted()
        for value in untried(visit, view)
    )


def _prunes_just(visit: Visit, *, looks_ahead: bool) -> bool:
    """It goes on, and skips values, exactly as plain search or as forward checking would."""
    if looks_ahead and visit.before.refuted(View.LEGAL):
        return False
    if not visit.left or visit.state.solved():
        return True
    if not visit.tried:
        return visit.is_dead_end(View.LEGAL) if looks_ahead else visit.state.refuted(View.LEGAL)
    return all(looks_ahead and state.refuted(View.LEGAL) for state in visit.skipped())


def _pruned_earlier(run: Run) -> Iterator[bool]:
    """For each promising value that was skipped, whether a branch that was left had pruned it."""
    space = run.search.root.state.space
    left = [visit for visit in run.search.choices if visit.left]
    pruned = 0
    for visit in left:
        pruned |= space.clashes[visit.state.variable][visit.state.value]
    for visit in left:
        for state in visit.skipped():
            if not state.refuted():
                yield bool(pruned & space.bit(state.variable, state.value))
