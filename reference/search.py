"""Backtracking search with three seams: variable choice, value order and inference."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from random import Random
from typing import Any, Self

from reference import inference, ordering
from reference.csp import CSP, Val, Var
from reference.state import Counts, State


@dataclass(frozen=True)
class Strategy:
    select_variable: Callable[[State[Any, Any]], Any] = ordering.first_unassigned
    order_values: Callable[[State[Any, Any], Any], list[Any]] = ordering.given_order
    infer: Callable[[State[Any, Any], Any], bool] = inference.no_inference
    seed: int | None = None
    """Break ties at random from this seed; without one, the first candidate wins."""

    @classmethod
    def using(cls, heuristics: Collection[str], seed: int | None = None) -> Self:
        """From any of the names mrv, degree, lcv, forward_checking and ac3."""
        select: Callable[[State[Any, Any]], Any] = ordering.first_unassigned
        if "mrv" in heuristics:
            select = ordering.mrv_then_degree if "degree" in heuristics else ordering.mrv
        elif "degree" in heuristics:
            select = ordering.degree
        infer = inference.no_inference
        if "ac3" in heuristics:
            infer = inference.maintain_arc_consistency
        elif "forward_checking" in heuristics:
            infer = inference.forward_checking
        order = ordering.lcv if "lcv" in heuristics else ordering.given_order
        return cls(select, order, infer, seed)


PLAIN = Strategy()


def solutions(
    csp: CSP[Var, Val],
    strategy: Strategy = PLAIN,
    counts: Counts | None = None,
    trace: Callable[[Var, Val], object] | None = None,
) -> Iterator[dict[Var, Val]]:
    """Every solution, lazily. `trace` hears of each consistent value that is tried."""
    random = None if strategy.seed is None else Random(strategy.seed)
    pruned = strategy.infer is not inference.no_inference
    state = State(csp, counts or Counts(), random, pruned=pruned)

    def backtrack() -> Iterator[dict[Var, Val]]:
        if len(state.assignment) == len(state.domains):
            yield {variable: state.assignment[variable] for variable in state.domains}
            return
        variable = strategy.select_variable(state)
        for value in strategy.order_values(state, variable):
            if not pruned and not state.consistent(variable, value):
                continue
            state.counts.visit()
            if trace:
                trace(variable, value)
            mark = len(state.trail)
            state.assignment[variable] = value
            state.narrow(variable, [value])
            if strategy.infer(state, variable):
                yield from backtrack()
            state.undo(mark)
            del state.assignment[variable]

    state.counts.visit()
    return backtrack()


def first_solution(
    csp: CSP[Var, Val], strategy: Strategy = PLAIN, counts: Counts | None = None
) -> dict[Var, Val] | None:
    return next(solutions(csp, strategy, counts), None)


def all_solutions(
    csp: CSP[Var, Val], strategy: Strategy = PLAIN, counts: Counts | None = None
) -> list[dict[Var, Val]]:
    return list(solutions(csp, strategy, counts))
