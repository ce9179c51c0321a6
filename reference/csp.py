"""A constraint satisfaction problem: variables, a domain for each, and constraints."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

Var = TypeVar("Var")
Val = TypeVar("Val")


@dataclass(frozen=True, eq=False)
class Constraint(Generic[Var, Val]):
    scope: tuple[Var, ...]
    allows: Callable[[tuple[Val, ...]], bool]
    """Whether the variables of the scope may hold these values, in this order."""


@dataclass(frozen=True)
class CSP(Generic[Var, Val]):
    """The problem alone: a search keeps its own state.

    Most constraints join two variables, and `allows` tests those. All others are in `others`.
    """

    domains: Mapping[Var, Sequence[Val]]
    neighbors: Mapping[Var, Sequence[Var]]
    """For each variable, those that share a constraint with it."""
    allows: Callable[[Var, Val, Var, Val], bool]
    """Whether two neighbours may hold these two values."""
    others: Mapping[Var, Sequence[Constraint[Var, Val]]] = field(default_factory=dict)
    """By each variable of its scope: a wider constraint, or a second one on the same pair."""


def from_constraints(
    domains: Mapping[Var, Sequence[Val]], constraints: Iterable[Constraint[Var, Val]]
) -> CSP[Var, Val]:
    """Any problem. A constraint on one variable narrows its domain at once."""
    domains = dict(domains)
    neighbors: dict[Var, dict[Var, None]] = {variable: {} for variable in domains}
    binary: dict[tuple[Var, ...], Callable[[tuple[Val, ...]], bool]] = {}
    others: dict[Var, list[Constraint[Var, Val]]] = {}
    for constraint in constraints:
        scope = constraint.scope
        for variable in scope:
            neighbors[variable] |= dict.fromkeys(other for other in scope if other != variable)
        if len(scope) == 1:
            domains[scope[0]] = [x for x in domains[scope[0]] if constraint.allows((x,))]
        elif len(scope) == 2 and scope not in binary and scope[::-1] not in binary:
            binary[scope] = constraint.allows
        else:
            for variable in scope:
                others.setdefault(variable, []).append(constraint)

    def allows(variable: Var, value: Val, other: Var, other_value: Val) -> bool:
        if test := binary.get((variable, other)):
            return test((value, other_value))
        test = binary.get((other, variable))
        return test is None or test((other_value, value))

    return CSP(
        domains, {variable: list(row) for variable, row in neighbors.items()}, allows, others
    )


def assuming(csp: CSP[Var, Val], givens: Mapping[Var, Val]) -> CSP[Var, Val]:
    """What is left of a problem once these variables have these values."""
    if not givens:
        return csp
    free = [variable for variable in csp.domains if variable not in givens]
    others = dict.fromkeys(each for variable in free for each in csp.others.get(variable, ()))
    rest = {each: _without(each, givens) for each in others}

    def fits(variable: Var, value: Val) -> bool:
        known = (other for other in csp.neighbors[variable] if other in givens)
        unary = (rest[c] for c in csp.others.get(variable, ()) if len(rest[c].scope) == 1)
        return all(csp.allows(variable, value, other, givens[other]) for other in known) and all(
            constraint.allows((value,)) for constraint in unary
        )

    wider = {v: [rest[c] for c in csp.others.get(v, ()) if len(rest[c].scope) > 1] for v in free}
    return CSP(
        {variable: [x for x in csp.domains[variable] if fits(variable, x)] for variable in free},
        {v: [other for other in csp.neighbors[v] if other not in givens] for v in free},
        csp.allows,
        {variable: constraints for variable, constraints in wider.items() if constraints},
    )


def _without(constraint: Constraint[Var, Val], givens: Mapping[Var, Val]) -> Constraint[Var, Val]:
    """The same constraint, on those of its variables that are not given."""
    scope = tuple(variable for variable in constraint.scope if variable not in givens)

    def allows(values: tuple[Val, ...]) -> bool:
        free = iter(values)
        return constraint.allows(
            tuple(givens[v] if v in givens else next(free) for v in constraint.scope)
        )

    return constraint if scope == constraint.scope else Constraint(scope, allows)


def coloring(neighbors: Mapping[Var, Sequence[Var]], colors: Iterable[Val]) -> CSP[Var, Val]:
    """Give each region a colour that none of its neighbours has."""
    return CSP(dict.fromkeys(neighbors, tuple(colors)), neighbors, differ)


def queens(n: int) -> CSP[int, int]:
    """Give the queen of each column a row, so that no two attack each other."""
    others = {column: [other for other in range(n) if other != column] for column in range(n)}
    return CSP(dict.fromkeys(range(n), range(n)), others, _at_peace)


def differ(_variable: object, value: object, _other: object, other_value: object) -> bool:
    return value != other_value


def _at_peace(column: int, row: int, other: int, other_row: int) -> bool:
    return row != other_row and abs(row - other_row) != abs(column - other)
