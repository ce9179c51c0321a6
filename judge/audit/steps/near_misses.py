"""Functions that come close to a step's rules.

The states are chosen so that each is caught, and one that explains all of a student's returns is
the diagnosis. Where several explain them, the first counts.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import combinations, pairwise
from typing import Any

from judge.audit.model.packed import Pruning
from judge.audit.rules.readings import Counting, Reading, degree
from judge.audit.steps.rules import Inferred, Returned, breaks, lost_solution, value_costs
from judge.audit.steps.states import StepState
from judge.core.terms import Rule

Key = Callable[[StepState, int], Any]


@dataclass(frozen=True, eq=False)
class VariableMiss:
    """It returns any variable with the least key."""

    name: str
    """That of its diagnosis. Empty if it has none, and only serves to choose states."""
    rules: Collection[Rule]
    key: Key

    def _choices(self, given: StepState) -> list[int]:
        keys = {variable: self.key(given, variable) for variable in given.unassigned}
        least = min(keys.values())
        return [variable for variable, key in keys.items() if key == least]

    def caught_under(self, given: StepState, readings: Iterable[Reading]) -> list[Reading]:
        choices = self._choices(given)
        return [each for each in readings if all(breaks(given, each, v) for v in choices)]

    def explains(self, given: StepState, returned: Returned) -> bool:
        return returned in self._choices(given)


@dataclass(frozen=True, eq=False)
class OrderMiss:
    """It sorts the values by its key, and ties in any way."""

    name: str
    key: Key
    rules: Collection[Rule] = (Rule.LCV,)

    def caught_under(self, given: StepState, readings: Iterable[Reading]) -> list[Reading]:
        keys = {x: self.key(given, x) for x in given.values(given.subject)}
        ranked = combinations(sorted(keys, key=keys.__getitem__), 2)
        pairs = [(x, y) for x, y in ranked if keys[x] < keys[y]]
        costs = {reading: value_costs(given, reading) for reading in readings}
        return [each for each, cost in costs.items() if any(cost[x] > cost[y] for x, y in pairs)]

    def explains(self, given: StepState, returned: Returned) -> bool:
        assert isinstance(returned, tuple)
        return all(a <= b for a, b in pairwise(self.key(given, x) for x in returned))


@dataclass(frozen=True, eq=False)
class InferenceMiss:
    name: str
    rules: Collection[Rule]
    prune: Callable[[StepState], int]
    reports_failure: bool = True
    unsound: bool = False

    def _inferred(self, given: StepState) -> Inferred:
        domains = self.prune(given)
        return Inferred(None if self.reports_failure and given.model.emptied(domains) else domains)

    def caught_under(self, given: StepState, readings: Iterable[Reading]) -> list[Reading]:
        inferred = self._inferred(given)
        if self.unsound:
            return list(readings) if lost_solution(given, inferred) else []
        return [each for each in readings if breaks(given, each, inferred)]

    def explains(self, given: StepState, returned: Returned) -> bool:
        return returned == self._inferred(given)


NearMiss = VariableMiss | OrderMiss | InferenceMiss


def _degree(given: StepState, variable: int, counting: Counting = Counting.UNASSIGNED) -> int:
    return degree(given.state, variable, counting, given.remaining)


def _all_neighbors(given: StepState, variable: int) -> int:
    return _degree(given, variable, Counting.ALL)


def _assigned_neighbors(given: StepState, variable: int) -> int:
    return _all_neighbors(given, variable) - _degree(given, variable)


def _name(given: StepState, variable: int) -> Any:
    """Sorts as the names do, where they are of one type."""
    name = given.instance.variables[variable]
    return (type(name).__name__, name if isinstance(name, int) else str(name))


def _clashes(given: StepState, value: int, domains: int) -> int:
    return (given.model.clashes[given.subject][value] & domains).bit_count()


def _lcv(given: StepState, value: int) -> int:
    return value_costs(given, Reading(Rule.LCV, Pruning.OWN, Counting.DIRECT))[value]


def _waiting(given: StepState) -> int:
    return given.model.fields_of(given.state.unassigned)


def _best_first(given: StepState, value: int) -> tuple[bool, int]:
    return value != min(given.values(given.subject), key=partial(_lcv, given)), value


def _uses(given: StepState, value: int) -> int:
    return (given.remaining & ~_waiting(given) & given.model.with_value(value)).bit_count()


def _forward(given: StepState) -> int:
    return given.remaining & given.state.legal


def _from_everyone(given: StepState) -> int:
    return _forward(given) & ~(given.model.with_value(given.state.value) & _waiting(given))


def _fails_at_one_value(given: StepState) -> int:
    domains, model = _forward(given), given.model
    shrunk = model.more_than(domains ^ given.remaining, 0)
    return 0 if shrunk & ~model.more_than(domains, 1) else domains


def _skips_after_removing(given: StepState) -> int:
    """It removes values from the list that it loops over."""
    model, domains = given.model, given.remaining
    for variable in given.unassigned:
        values = iter(given.values(variable))
        for value in values:
            if not given.state.legal & model.bit(variable, value):
                domains &= ~model.bit(variable, value)
                next(values, None)
    return domains


def _rounds(given: StepState, times: int) -> int:
    """Propagation that goes only so many constraints beyond forward checking."""
    model, domains = given.model, _forward(given)
    for _ in range(times):
        before = domains
        for variable in model.members(model.able_to_prune(before) & given.state.unassigned):
            domains &= ~model.unsupported(before, variable)
    return domains


def _sweeps(given: StepState, directions: tuple[int, ...]) -> int:
    """Passes over all the arcs, each in the order given or against it."""
    model, domains = given.model, _forward(given)
    for direction in directions:
        for variable in given.unassigned[::direction]:
            domains &= ~model.unsupported(domains, variable)
    return domains


def _singles(given: StepState) -> int:
    return given.model.propagate(_forward(given), given.model.all_variables, Pruning.SINGLES)


_ORDER, _MRV, _DEGREE = (Rule.FIXED_ORDER,), (Rule.MRV,), (Rule.DEGREE,)
_INFERENCE, _AC3 = (Rule.FORWARD_CHECKING, Rule.AC3), (Rule.AC3,)

NEAR_MISSES: tuple[NearMiss, ...] = (
    VariableMiss("first_unassigned", _MRV + _DEGREE, lambda s, v: v),
    VariableMiss("last_unassigned", _ORDER + _MRV + _DEGREE, lambda s, v: -v),
    VariableMiss("sorted_by_name", _ORDER, _name),
    VariableMiss("fewest_values_first", _ORDER, lambda s, v: s.count(v)),
    VariableMiss("largest_domain_first", _MRV, lambda s, v: -s.count(v)),
    VariableMiss("counts_legal_values", _MRV, lambda s, v: s.model.count(s.state.legal, v)),
    VariableMiss("counts_legal_values", _MRV, lambda s, v: s.model.count(_forward(s), v)),
    VariableMiss("counts_first_domains", _MRV, lambda s, v: (s.model.count(s.model.initial, v), v)),
    VariableMiss("skips_single_values", _MRV, lambda s, v: (s.count(v) == 1, s.count(v))),
    VariableMiss("degree_above_mrv", _MRV, lambda s, v: (-_degree(s, v), s.count(v))),
    VariableMiss("degree_above_mrv", _MRV, lambda s, v: (-_all_neighbors(s, v), s.count(v))),
    VariableMiss("only_degree_decides", _MRV, lambda s, v: -_degree(s, v)),
    VariableMiss("most_assigned_neighbours", _MRV, lambda s, v: -_assigned_neighbors(s, v)),
    VariableMiss("", _MRV, lambda s, v: s.count(v) - _degree(s, v)),
    VariableMiss("degree_absent", _DEGREE, lambda s, v: (s.count(v), v)),
    VariableMiss("degree_absent", _DEGREE, lambda s, v: (s.count(v), -v)),
    VariableMiss("degree_absent", _DEGREE, lambda s, v: (s.count(v), _name(s, v))),
    VariableMiss("lowest_degree_first", _DEGREE, lambda s, v: (s.count(v), _degree(s, v))),
    VariableMiss("lowest_degree_first", _DEGREE, lambda s, v: (s.count(v), _all_neighbors(s, v))),
    VariableMiss("lowest_degree_first", _DEGREE, _degree),
    VariableMiss(
        "degree_of_assigned", _DEGREE, lambda s, v: (s.count(v), -_assigned_neighbors(s, v))
    ),
    VariableMiss("", _DEGREE, lambda s, v: (s.count(v), -_degree(s, v) if s.state.depth else v)),
    OrderMiss("order_unchanged", lambda s, x: x),
    OrderMiss("", lambda s, x: -x),
    OrderMiss("most_constraining_first", lambda s, x: -_lcv(s, x)),
    OrderMiss("counts_assigned_neighbours", lambda s, x: _clashes(s, x, s.remaining)),
    OrderMiss(
        "counts_assigned_neighbours",
        lambda s, x: _clashes(s, x, s.remaining | s.model.initial & ~_waiting(s)),
    ),
    OrderMiss("only_first_value_ordered", _best_first),
    OrderMiss("ignores_remaining", lambda s, x: (_clashes(s, x, s.model.initial & _waiting(s)), x)),
    OrderMiss("ignores_remaining", lambda s, x: _clashes(s, x, s.state.legal & _waiting(s))),
    OrderMiss("rarest_value_first", _uses),
    OrderMiss("commonest_value_first", lambda s, x: -_uses(s, x)),
    OrderMiss("", lambda s, x: (s.remaining & _waiting(s) & s.model.with_value(x)).bit_count()),
    InferenceMiss("prunes_nothing", _INFERENCE, lambda s: s.remaining),
    InferenceMiss("always_fails", _INFERENCE, lambda s: 0, unsound=True),
    InferenceMiss("prunes_everyone", _INFERENCE, _from_everyone, unsound=True),
    InferenceMiss("fails_at_one_value", _INFERENCE, _fails_at_one_value, unsound=True),
    InferenceMiss("same_as_forward_checking", _AC3, _forward),
    InferenceMiss("removes_while_looping", _INFERENCE, _skips_after_removing),
    InferenceMiss("failure_not_reported", _INFERENCE, _forward, reports_failure=False),
    InferenceMiss("only_single_values", _AC3, _singles),
    *(InferenceMiss("no_requeue", _AC3, partial(_rounds, times=n)) for n in (1, 2, 3)),
    *(
        InferenceMiss("no_requeue", _AC3, partial(_sweeps, directions=each))
        for each in ((1,), (-1,), (1, 1), (1, -1))
    ),
)
