"""The reference as a general solver. This file runs inside a sandbox."""

from typing import Any

from reference import Constraint, from_constraints


def solve(search: Any, goal: str, domains: dict[Any, list[Any]], constraints: list[Any]) -> Any:
    tests = [Constraint(scope, allowed.__contains__) for scope, allowed in constraints]
    solutions = search(from_constraints(domains, tests))
    return next(solutions, None) if goal == "one" else list(solutions)
