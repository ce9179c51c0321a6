"""What a search costs, counted rather than timed, so that it is the same on every host."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from judge.core.terms import Goal
from reference import CSP, Counts, OutOfNodes

Search = Callable[[CSP[int, int], Counts], Iterator[Any]]

STEPS_PER_SECOND = 1_500_000
"""What the reference does on an ordinary machine. A step is one constraint check."""
_STEPS_PER_NODE = 10
_VARIABLES_SCANNED_PER_STEP = 2


@dataclass(frozen=True)
class Effort:
    nodes: int
    checks: int
    steps: int
    """The checks, and the bookkeeping of each node in the same unit."""
    finished: bool
    solutions: int


@dataclass
class _Budget(Counts):
    node_steps: int = 0
    max_steps: float = 0

    @property
    def steps(self) -> int:
        return self.checks + self.nodes * self.node_steps

    def visit(self) -> None:
        if self.steps > self.max_steps or self.nodes == self.max_nodes:
            raise OutOfNodes
        self.nodes += 1


def measure(
    search: Search, csp: CSP[int, int], goal: Goal, max_steps: float, max_nodes: int | None = None
) -> Effort:
    """Run a search until it reaches the goal or has spent its budget."""
    size = len(csp.domains)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), size + 1000))
    node_steps = _STEPS_PER_NODE + size // _VARIABLES_SCANNED_PER_STEP
    budget = _Budget(max_nodes=max_nodes, node_steps=node_steps, max_steps=max_steps)
    found, finished = 0, True
    try:
        for _ in islice(search(csp, budget), 1 if goal is Goal.ONE else None):
            found += 1
    except OutOfNodes:
        finished = False
    return Effort(budget.nodes, budget.checks, budget.steps, finished, found)
