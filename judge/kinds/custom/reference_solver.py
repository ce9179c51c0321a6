"""The reference as a solver of the model itself. This file runs inside a sandbox."""

from typing import Any

from reference import Constraint, assuming, from_constraints


def solve(search: Any, goal: str, domains: Any, tables: Any, givens: Any) -> Any:
    """A table of None says that two variables differ."""
    constraints = [
        Constraint(scope, _differ if rows is None else rows.__contains__) for scope, rows in tables
    ]
    given_only = (each for each in constraints if all(name in givens for name in each.scope))
    clash = any(not each.allows(tuple(map(givens.get, each.scope))) for each in given_only)
    csp = assuming(from_constraints(domains, constraints), givens)
    found = (givens | values for values in (() if clash else search(csp)))
    return next(found, None) if goal == "one" else list(found)


def _differ(values: tuple[Any, ...]) -> bool:
    return bool(values[0] != values[1])
