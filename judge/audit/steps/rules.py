"""What each rule allows a function to return in a given state."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from judge.audit.model.packed import Features, Pruning, Undecided
from judge.audit.rules.readings import Costs, Reading, degree, readings_under, value_cost
from judge.audit.steps.states import StepState
from judge.core.model import Solution
from judge.core.terms import Rule


@dataclass(frozen=True)
class Inferred:
    """What an `infer` made of a state."""

    domains: int | None
    """None if it reported a dead end."""


Returned = int | tuple[int, ...] | Inferred
"""A variable, the values in order, or the outcome of inference."""


def readings_of(rule: Rule, states: Iterable[StepState]) -> tuple[Reading, ...]:
    """The ways of counting, on `remaining` as it is given. The commonest first.

    LCV may also count all that is inconsistent once its value is assigned. A value that was
    inconsistent before then counts against every value alike, which is the same as leaving it out.
    """
    if rule in (Rule.FORWARD_CHECKING, Rule.AC3):
        return (Reading(rule, Pruning.ARCS if rule is Rule.AC3 else Pruning.LEGAL),)
    prunings = (Pruning.OWN, Pruning.LEGAL) if rule is Rule.LCV else (Pruning.OWN,)
    return readings_under(rule, Features.of(each.model for each in states), prunings)


def breaks(given: StepState, reading: Reading, returned: Returned) -> bool:
    if isinstance(returned, Inferred):
        domains = returned.domains
        return domains is not None and bool(
            given.model.emptied(domains) or not_removed(given, reading, domains)
        )
    if isinstance(returned, tuple):
        return misordered(returned, value_costs(given, reading)) is not None
    costs = variable_costs(given, reading, returned)
    return costs[returned] > min(costs.values())


def is_chance(given: StepState, reading: Reading, returned: Returned) -> bool:
    """Whether the rule forbids anything here."""
    if isinstance(returned, Inferred):
        # What forward checking removes too shows nothing of arc consistency.
        before = given.remaining & (given.state.legal if reading.rule is Rule.AC3 else -1)
        return not given.model.emptied(before) and bool(not_removed(given, reading, before))
    if isinstance(returned, tuple):
        return len(set(value_costs(given, reading).values())) > 1
    return len(set(variable_costs(given, reading, returned).values())) > 1


def variable_costs(given: StepState, reading: Reading, chosen: int) -> Costs:
    """Of the variables that compete with the chosen one, which is among them."""
    if reading.rule is Rule.FIXED_ORDER:
        return {variable: variable for variable in given.unassigned}
    if reading.rule is Rule.MRV:
        return {variable: given.count(variable) for variable in given.unassigned}
    count = given.count(chosen)
    # A forced value may be taken at once, as in a whole search.
    tied = [v for v in given.unassigned if given.count(v) == count] if count > 1 else [chosen]
    return {
        v: -degree(given.state, v, reading.counting, given.remaining, reading.per) for v in tied
    }


def value_costs(given: StepState, reading: Reading) -> Costs:
    model, variable = given.model, given.subject
    state = given.as_given if reading.pruning is Pruning.OWN else given.state
    domains = given.remaining & state.legal
    assigned = ~model.fields_of(state.unassigned)
    return {
        x: value_cost(
            state,
            # An unpruned value may clash with an assigned neighbour, which does not count.
            domains & ~(model.clashes[variable][x] & assigned),
            (variable, x),
            reading.counting,
            reading.per,
        )
        for x in given.values(variable)
    }


def misordered(order: Sequence[int], costs: Costs) -> tuple[int, int] | None:
    """The first value that comes before a cheaper one, and that one."""
    return next(((x, y) for x, y in combinations(order, 2) if costs[x] > costs[y]), None)


def not_removed(given: StepState, reading: Reading, domains: int) -> int:
    """The values in `domains` that the rule removes. At a dead end there is always one."""
    return domains & ~given.state.domains(reading.pruning)


def lost_solution(given: StepState, inferred: Inferred) -> Solution | None:
    """A solution that extends the assignment, and that this inference has made impossible."""
    model, possible = given.model, given.state.domains(Pruning.ARCS)
    if model.emptied(possible):
        return None
    places = [possible]
    if inferred.domains is not None:
        losers = model.members(model.more_than(possible & ~inferred.domains, 0))
        places = [possible & ~(model.fields[v] & inferred.domains) for v in losers]
    try:
        if not places or not model.some_solution(possible):
            return None
        return next(filter(None, map(model.some_solution, places)), None)
    except Undecided:
        return None
