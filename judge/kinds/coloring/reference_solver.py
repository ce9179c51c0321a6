"""The reference as a colouring solver. This file runs inside a sandbox."""

from typing import Any

from reference import coloring


def solve(search: Any, goal: str, neighbors: dict[str, list[str]], colors: list[str]) -> Any:
    colorings = search(coloring(neighbors, colors))
    return next(colorings, None) if goal == "one" else list(colorings)
