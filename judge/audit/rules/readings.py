"""The four ordering rules: fixed order, MRV, degree and LCV.

Each gives a cost to everything that the solver could have chosen at a try, and asks for the least.
Textbooks differ on what to count, and each accepted way is a *reading*. A solver keeps a rule if
one reading fits all its tries.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import cache, reduce
from operator import or_

from judge.audit.model.packed import UNPROPAGATED, Features, Pruning, Undecided
from judge.audit.model.state import State
from judge.audit.trace.tree import Node
from judge.core.model import Try
from judge.core.terms import Rule


class Counting(Enum):
    """What degree or LCV counts."""

    PLAIN = "plain"
    UNASSIGNED = "unassigned neighbours"
    ALL = "all neighbours"
    UNDECIDED = "neighbours with more than one value left"
    DIRECT = "values that it takes from unassigned neighbours"
    SUPPORT = "values of neighbours that it leaves without support in a constraint"
    AFTER_NEIGHBORS = "values that the neighbours lose once it is propagated"
    AFTER_ALL = "values that all variables lose once it is propagated"


class Per(Enum):
    """How often a neighbour counts that shares several constraints or units with the variable."""

    NEIGHBOR = "once"
    SHARED = "once for each constraint or unit that they share"
    CONSTRAINT = "not at all: each constraint counts once, if any such neighbour is in it"


@dataclass(frozen=True)
class Reading:
    rule: Rule
    pruning: Pruning
    counting: Counting = Counting.PLAIN
    in_between: bool = False
    """The solver's domains lie anywhere between those of `pruning` and the arc consistent ones."""
    per: Per = Per.NEIGHBOR


Costs = dict[int, int]
"""For each variable or value that the solver could have chosen: the rule asks for the least."""


@cache
def readings(rule: Rule, features: Features) -> tuple[Reading, ...]:
    """Those that any solver may follow, the commonest first."""
    prunings = features.prunings
    found = readings_under(rule, features, prunings)
    if rule is Rule.LCV:
        return (*found, Reading(rule, Pruning.LEGAL, Counting.DIRECT, in_between=True))
    # On a map, MRV has a choice only where no value is forced, and there propagation is idle.
    if rule is Rule.MRV and Pruning.SINGLES in prunings:
        return (*found, *(Reading(rule, pruning, in_between=True) for pruning in prunings[:2]))
    return found


def readings_under(
    rule: Rule, features: Features, prunings: tuple[Pruning, ...]
) -> tuple[Reading, ...]:
    """Each way of counting, on the domains of each of these prunings."""
    pers = [Per.NEIGHBOR, *[Per.SHARED] * (features.has_tables or features.has_units)]
    countings = [Counting.PLAIN]
    if rule is Rule.DEGREE:
        # Where all variables have as many neighbours, counting them all would pass any order.
        static = [Counting.ALL] * features.degrees_differ
        countings = [Counting.UNASSIGNED, *static, Counting.UNDECIDED]
        pers += [Per.CONSTRAINT] * (features.has_tables and not features.has_units)
    elif rule is Rule.LCV:
        countings = [Counting.DIRECT, *[Counting.SUPPORT] * features.has_tables]
    else:
        pers = [Per.NEIGHBOR]
    found = [
        Reading(rule, p, each, per=per) for per in pers for each in countings for p in prunings
    ]
    if rule is Rule.LCV:
        after = (Counting.AFTER_NEIGHBORS, Counting.AFTER_ALL)
        propagated = [p for p in prunings if p not in (Pruning.LEGAL, Pruning.OWN)]
        found += [Reading(rule, pruning, each) for pruning in propagated for each in after]
    return tuple(found)


def costs(node: Node, reading: Reading) -> Costs:
    """The alternatives at this try, its own among them; empty where the reading does not judge."""
    pruning = reading.pruning
    if pruning not in UNPROPAGATED and node.before.model.emptied(node.domains(pruning)):
        return {}
    if reading.rule is not Rule.LCV and not node.picks_variable:
        return {}
    found = _COSTS[reading.rule](node, reading)
    return _most_favourable(node, reading, found) if reading.in_between and found else found


def chosen(node: Node, rule: Rule) -> int:
    return node.state.value if rule is Rule.LCV else node.state.variable


def degree(
    state: State, variable: int, counting: Counting, domains: int, per: Per = Per.NEIGHBOR
) -> int:
    model = state.model
    neighbors = model.neighbors[variable]
    if counting is not Counting.ALL:
        neighbors &= state.unassigned
    if counting is Counting.UNDECIDED:
        neighbors &= model.more_than(domains, 1)
    if per is Per.NEIGHBOR:
        return neighbors.bit_count()
    shared = [(neighbors & group).bit_count() for group in model.groups[variable]]
    return sum(shared) if per is Per.SHARED else sum(map(bool, shared))


def value_cost(state: State, domains: int, step: Try, counting: Counting, per: Per) -> int:
    """What LCV counts against this try without propagating it."""
    (variable, value), model = step, state.model
    others = domains & ~model.fields[variable]
    tables = model.tables[variable]
    if counting is Counting.SUPPORT:
        narrowed = others | model.bit(variable, value)
        by_table = [table.unsupported(narrowed) & others for table in tables]
    elif per is Per.NEIGHBOR:
        return ruled_out(state, domains, variable, value)
    else:
        narrowed = state.legal & ~model.fields[variable] | model.bit(variable, value)
        decided = (table for table in tables if (table.flags & state.unassigned).bit_count() == 2)
        by_table = [table.unsupported(narrowed) & others for table in decided]
    waiting = model.fields_of(state.unassigned)
    losses = [lost & waiting for lost in (others & model.clashes[variable][value], *by_table)]
    if per is Per.NEIGHBOR:
        return reduce(or_, losses).bit_count()
    if model.units:
        lost = reduce(or_, losses)
        losses = [lost & model.fields_of(group) for group in model.groups[variable]]
    return sum(lost.bit_count() for lost in losses)


def untried(node: Node, pruning: Pruning) -> list[int]:
    """The values of its variable that the solver had not yet tried, its own among them."""
    before, variable = node.before, node.state.variable
    done = before.tried_or_symmetric(node.earlier, variable) & ~(1 << node.state.value)
    return [x for x in before.model.values(node.domains(pruning), variable) if not done >> x & 1]


def _most_favourable(node: Node, reading: Reading, plain: Costs) -> Costs:
    """As if propagation had done all that it can for the solver's choice, and for no other."""
    before, model, step = node.before, node.before.model, node.state
    if before.refuted():
        return {}
    arcs = before.domains(Pruning.ARCS)
    if reading.rule is Rule.LCV:
        others = before.legal & ~model.fields[step.variable]
        after = {x: before.child(step.variable, x).domains(Pruning.ARCS) for x in plain}
        at_most = {x: (others & ~left).bit_count() for x, left in after.items()}
        return at_most | {step.value: ruled_out(before, arcs, step.variable, step.value)}
    if reading.pruning is Pruning.SINGLES:
        plain = {v: cost for v, cost in plain.items() if model.count(arcs, v) > 1}
    return plain | {step.variable: model.count(arcs, step.variable)}


def ruled_out(state: State, domains: int, variable: int, value: int) -> int:
    return (domains & state.ruled_out_by(variable, value)).bit_count()


def _candidates(node: Node, pruning: Pruning) -> list[int]:
    """The variables that compete. One whose value is forced may be traced any time, or never."""
    before, model = node.before, node.before.model
    waiting = before.unassigned
    if pruning not in UNPROPAGATED:
        waiting &= model.more_than(node.domains(pruning), 1)
    return list(model.members(waiting)) if waiting & model.flags[node.state.variable] else []


def _fixed_order(node: Node, reading: Reading) -> Costs:
    return {variable: variable for variable in _candidates(node, reading.pruning)}


def _mrv(node: Node, reading: Reading) -> Costs:
    domains, fields = node.domains(reading.pruning), node.before.model.fields
    return {v: (domains & fields[v]).bit_count() for v in _candidates(node, reading.pruning)}


def _degree(node: Node, reading: Reading) -> Costs:
    before, model = node.before, node.before.model
    domains = node.domains(reading.pruning)
    count = model.count(domains, node.state.variable)
    if count <= 1:
        return {}
    tied = (
        before.unassigned & model.more_than(domains, count - 1) & ~model.more_than(domains, count)
    )
    # A solver that loops over the tied variables has already given these their turn.
    tied &= ~model.more_than(node.earlier, 0)
    found = {
        v: -degree(before, v, reading.counting, domains, reading.per) for v in model.members(tied)
    }
    # It has also, without a trace, given their turn to those whose every value fails at once.
    own = found[node.state.variable]
    return {
        v: cost
        for v, cost in found.items()
        if cost >= own or not before.every_value_fails(v, Pruning.ARCS)
    }


def _lcv(node: Node, reading: Reading) -> Costs:
    before, model = node.before, node.before.model
    variable, value = node.state.variable, node.state.value
    if model.count(node.domains(reading.pruning), variable) < 2:
        return {}
    values = untried(node, reading.pruning)
    direct = reading.counting in (Counting.DIRECT, Counting.SUPPORT)
    if (
        len(values) < 2
        or value not in values
        or (not direct and node.state.refuted(reading.pruning))
    ):
        return {}
    # A value that fails at once may have been tried without a trace.
    values = [x for x in values if x == value or not before.child(variable, x).refuted()]
    if reading.pruning is Pruning.OWN and node.hides_failures:
        values = [x for x in values if x == value or _has_solution(before.child(variable, x))]
    domains = node.domains(reading.pruning)
    if direct:
        return {
            x: value_cost(before, domains, (variable, x), reading.counting, reading.per)
            for x in values
        }
    domains &= ~model.fields[variable]
    if reading.counting is Counting.AFTER_NEIGHBORS:
        domains &= model.fields_of(model.neighbors[variable])
    after = {x: before.child(variable, x).domains(reading.pruning) for x in values}
    return {x: (domains & ~left).bit_count() for x, left in after.items()}


def _has_solution(state: State) -> bool:
    try:
        return state.solution() is not None
    except Undecided:
        return False


_COSTS: dict[Rule, Callable[[Node, Reading], Costs]] = {
    Rule.FIXED_ORDER: _fixed_order,
    Rule.MRV: _mrv,
    Rule.DEGREE: _degree,
    Rule.LCV: _lcv,
}
ORDERING_RULES = frozenset(_COSTS)
