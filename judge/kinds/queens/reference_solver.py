"""The reference as a queens solver. This file runs inside a sandbox."""

from typing import Any

from reference import distinct_placements, queens


def solve(search: Any, goal: str, n: int) -> Any:
    found = (list(rows.values()) for rows in search(queens(n)))
    if goal == "one":
        return next(found, None)
    return distinct_placements(found) if goal == "distinct" else list(found)
