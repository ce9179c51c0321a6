"""The reference in the shape of a submission. This file runs inside a sandbox."""

from typing import Any

from judge_trace import trace  # type: ignore[import-not-found]

from reference import Strategy, coloring, distinct_placements, queens, solutions


def model_search(kind: str, goal: str, heuristics: list[str], *arguments: Any) -> Any:
    strategy = Strategy.using(heuristics)
    if kind == "coloring":
        colorings = solutions(coloring(*arguments), strategy, trace=trace)
        return next(colorings, None) if goal == "one" else list(colorings)
    found = (list(rows.values()) for rows in solutions(queens(*arguments), strategy, trace=trace))
    if goal == "one":
        return next(found, None)
    return distinct_placements(found) if goal == "distinct" else list(found)
