"""The state of one search: the assignment, the domains, and the trail that restores them."""

from dataclasses import dataclass
from random import Random
from typing import Generic

from reference.csp import CSP, Constraint, Val, Var


class OutOfNodes(Exception):
    """The search needs more nodes than `Counts.max_nodes` allows."""


@dataclass
class Counts:
    nodes: int = 0
    """Consistent assignments visited, the empty one included."""
    checks: int = 0
    """Tests of a constraint."""
    max_nodes: int | None = None

    def visit(self) -> None:
        self.nodes += 1
        if self.max_nodes is not None and self.nodes > self.max_nodes:
            raise OutOfNodes


class State(Generic[Var, Val]):
    def __init__(
        self, csp: CSP[Var, Val], counts: Counts, random: Random | None, *, pruned: bool
    ) -> None:
        self.csp = csp
        self.pruned = pruned
        """Inference keeps the domains free of values that clash with the assignment."""
        self.counts = counts
        self.random = random
        """Breaks ties; without it the first candidate wins."""
        self.assignment: dict[Var, Val] = {}
        self.domains = {variable: list(values) for variable, values in csp.domains.items()}
        self.trail: list[tuple[Var, list[Val]]] = []

    def allows(self, variable: Var, value: Val, other: Var, other_value: Val) -> bool:
        self.counts.checks += 1
        return self.csp.allows(variable, value, other, other_value)

    def consistent(self, variable: Var, value: Val) -> bool:
        return all(
            self.allows(variable, value, other, self.assignment[other])
            for other in self.csp.neighbors[variable]
            if other in self.assignment
        ) and (variable not in self.csp.others or self._keeps_others(variable, value))

    def _keeps_others(self, variable: Var, value: Val) -> bool:
        values = {**self.assignment, variable: value}
        return all(
            self.satisfies(constraint, tuple(values[each] for each in constraint.scope))
            for constraint in self.csp.others[variable]
            if all(each in values for each in constraint.scope)
        )

    def satisfies(self, constraint: Constraint[Var, Val], values: tuple[Val, ...]) -> bool:
        self.counts.checks += 1
        return constraint.allows(values)

    def unassigned(self) -> list[Var]:
        return [variable for variable in self.domains if variable not in self.assignment]

    def unassigned_neighbors(self, variable: Var) -> list[Var]:
        return [other for other in self.csp.neighbors[variable] if other not in self.assignment]

    def narrow(self, variable: Var, values: list[Val]) -> None:
        self.trail.append((variable, self.domains[variable]))
        self.domains[variable] = values

    def undo(self, mark: int) -> None:
        """Restore every domain narrowed since the trail had this length."""
        while len(self.trail) > mark:
            variable, values = self.trail.pop()
            self.domains[variable] = values
