"""The ordering rules, and each legitimate way to read them."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import cache

from judge.audit.search import Visit
from judge.audit.space import State, View
from judge.core.terms import Rule


class Counting(Enum):
    PLAIN = "plain"
    UNASSIGNED = "unassigned neighbours"
    ALL = "all neighbours"
    UNSETTLED = "neighbours with more than one value left"
    DIRECT = "values that it takes from unassigned neighbours"
    AFTER_NEIGHBORS = "values that the neighbours lose once it is propagated"
    AFTER_ALL = "values that all variables lose once it is propagated"


@dataclass(frozen=True)
class Reading:
    rule: Rule
    view: View
    counting: Counting = Counting.PLAIN
    partly: bool = False
    """The solver's domains lie anywhere between those of `view` and the arc consistent ones."""


Costs = dict[int, int]
"""For each variable or value that the solver could have chosen: the rule asks for the least."""


@cache
def readings(rule: Rule, views: tuple[View, ...]) -> tuple[Reading, ...]:
    """The commonest first."""
    if rule is Rule.DEGREE:
        countings = (Counting.UNASSIGNED, Counting.ALL, Counting.UNSETTLED)
        return tuple(Reading(rule, view, counting) for counting in countings for view in views)
    if rule is Rule.LCV:
        after = (Counting.AFTER_NEIGHBORS, Counting.AFTER_ALL)
        direct = [Reading(rule, view, Counting.DIRECT) for view in views]
        propagated = [Reading(rule, view, each) for view in views[1:] for each in after]
        return (*direct, *propagated, Reading(rule, View.LEGAL, Counting.DIRECT, partly=True))
    # On a map, MRV has a choice only where no variable is settled, and there propagation is idle.
    if rule is Rule.MRV and View.SINGLES in views:
        between = (Reading(rule, view, partly=True) for view in views[:2])
        return (*(Reading(rule, view) for view in views), *between)
    return tuple(Reading(rule, view) for view in views)


def costs(visit: Visit, reading: Reading) -> Costs:
    """The alternatives at this try, its own among them; empty where the reading does not judge."""
    if reading.view is not View.LEGAL and visit.before.refuted(reading.view):
        return {}
    if reading.rule is not Rule.LCV and not visit.picks_variable:
        return {}
    found = _COSTS[reading.rule](visit, reading)
    return _at_best(visit, reading, found) if reading.partly and found else found


def chosen(visit: Visit, rule: Rule) -> int:
    return visit.state.value if rule is Rule.LCV else visit.state.variable


def degree(state: State, variable: int, counting: Counting, domains: int) -> int:
    around = state.space.around[variable]
    if counting is not Counting.ALL:
        around &= state.open
    if counting is Counting.UNSETTLED:
        around &= state.space.more_than(domains, 1)
    return around.bit_count()


def untried(visit: Visit, view: View) -> list[int]:
    """The values of its variable that the solver had not yet tried, its own among them."""
    before, variable = visit.before, visit.state.variable
    done = before.with_twins(visit.earlier, variable) & ~(1 << visit.state.value)
    return [x for x in before.space.values(before.domains(view), variable) if not done >> x & 1]


def _at_best(visit: Visit, reading: Reading, plain: Costs) -> Costs:
    """As if propagation had done all that it can for the solver's choice, and for no other."""
    before, space, step = visit.before, visit.before.space, visit.state
    if before.refuted():
        return {}
    arcs = before.domains(View.ARCS)
    if reading.rule is Rule.LCV:
        others = before.legal & ~space.fields[step.variable]
        after = {x: before.child(step.variable, x).domains(View.ARCS) for x in plain}
        at_most = {x: (others & ~left).bit_count() for x, left in after.items()}
        return at_most | {step.value: (arcs & space.clashes[step.variable][step.value]).bit_count()}
    if reading.view is View.SINGLES:
        plain = {v: cost for v, cost in plain.items() if space.count(arcs, v) > 1}
    return plain | {step.variable: space.count(arcs, step.variable)}


def _candidates(visit: Visit, view: View) -> list[int]:
    """Once propagated, a settled variable may be traced at any time, or never."""
    before, space = visit.before, visit.before.space
    waiting = before.open
    if view is not View.LEGAL:
        waiting &= space.more_than(before.domains(view), 1)
    return list(space.members(waiting)) if waiting & space.guards[visit.state.variable] else []


def _fixed_order(visit: Visit, reading: Reading) -> Costs:
    return {variable: variable for variable in _candidates(visit, reading.view)}


def _mrv(visit: Visit, reading: Reading) -> Costs:
    domains, fields = visit.before.domains(reading.view), visit.before.space.fields
    return {v: (domains & fields[v]).bit_count() for v in _candidates(visit, reading.view)}


def _degree(visit: Visit, reading: Reading) -> Costs:
    before, space = visit.before, visit.before.space
    domains = before.domains(reading.view)
    count = space.count(domains, visit.state.variable)
    if count <= 1:
        return {}
    tied = before.open & space.more_than(domains, count - 1) & ~space.more_than(domains, count)
    # A solver that loops over the tied variables has already given these their turn.
    tied &= ~space.more_than(visit.earlier, 0)
    found = {v: -degree(before, v, reading.counting, domains) for v in space.members(tied)}
    # It has also, without a trace, given their turn to those whose every value fails at once.
    own = found[visit.state.variable]
    return {v: cost for v, cost in found.items() if cost >= own or not before.blocks(v, View.ARCS)}


def _lcv(visit: Visit, reading: Reading) -> Costs:
    before, space = visit.before, visit.before.space
    variable, value = visit.state.variable, visit.state.value
    values = untried(visit, reading.view)
    direct = reading.counting is Counting.DIRECT
    if len(values) < 2 or value not in values or (not direct and visit.state.refuted(reading.view)):
        return {}
    # A value that fails at once may have been tried without a trace.
    values = [x for x in values if x == value or not before.child(variable, x).refuted()]
    domains = before.domains(reading.view)
    if direct:
        return {x: (domains & space.clashes[variable][x]).bit_count() for x in values}
    domains &= ~space.fields[variable]
    if reading.counting is Counting.AFTER_NEIGHBORS:
        domains &= space.fields_around[variable]
    after = {x: before.child(variable, x).domains(reading.view) for x in values}
    return {x: (domains & ~left).bit_count() for x, left in after.items()}


_COSTS: dict[Rule, Callable[[Visit, Reading], Costs]] = {
    Rule.FIXED_ORDER: _fixed_order,
    Rule.MRV: _mrv,
    Rule.DEGREE: _degree,
    Rule.LCV: _lcv,
}
ORDERING_RULES = frozenset(_COSTS)
