"""The reference's heuristics as the functions of step tasks. This file runs inside a sandbox."""

from collections.abc import Callable
from typing import Any

from reference import CSP, Counts, Strategy
from reference.state import State


def reference_step(
    solve: Callable[..., Any],
    step: str,
    heuristics: list[str],
    options: dict[str, Any],
    arguments: list[Any],
    assignment: dict[Any, Any],
    remaining: dict[Any, list[Any]],
    variable: Any = None,
) -> Any:
    """`solve` is the kind's reference solver, which only serves to turn `arguments` into a CSP."""
    problems: list[CSP[Any, Any]] = []

    def keep(csp: CSP[Any, Any]) -> list[Any]:
        problems.append(csp)
        return []

    solve(keep, "all", *arguments, **options)
    state = State(problems[0], Counts(), None, pruned=step != "order_values")
    # The givens are no variables of that CSP.
    state.assignment = {name: x for name, x in assignment.items() if name in state.domains}
    state.domains = {name: values for name, values in remaining.items() if name in state.domains}
    strategy = Strategy.using(heuristics)
    if step == "select_variable":
        return strategy.select_variable(state)
    if step == "order_values":
        return strategy.order_values(state, variable)
    return remaining | state.domains if strategy.infer(state, variable) else None
