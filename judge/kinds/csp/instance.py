"""A constraint problem as a general solver gets it."""

from dataclasses import dataclass
from itertools import product
from typing import Any

from judge.core.runs import Label
from judge.kinds.generic.instance import TableInstance

Row = tuple[Label, ...]


@dataclass(frozen=True)
class CspInstance(TableInstance):
    kind: str = "csp"

    @property
    def arities(self) -> set[int]:
        """The numbers of variables that its constraints have."""
        return {len(constraint.scope) for constraint in self.tables.constraints}

    def arguments(self) -> list[Any]:
        domains = self.named_domains()
        constraints: list[tuple[Row, set[Row]]] = []
        for scope, allowed, _ in self.named_constraints():
            if allowed is None:
                allowed = {(a, b) for a, b in product(*map(domains.__getitem__, scope)) if a != b}
            constraints.append((scope, set(allowed)))
        return [domains, constraints]

    def call_source(self, function: str) -> tuple[list[str], str]:
        domains, constraints = self.arguments()
        lines = [
            "domains = {",
            *(f"    {name!r}: {values!r}," for name, values in domains.items()),
            "}",
            "constraints = [",
            *(f"    ({scope!r}, {_set_source(allowed)})," for scope, allowed in constraints),
            "]",
        ]
        return lines, f"{function}(domains, constraints)"


def _set_source(rows: set[Row]) -> str:
    """Sorted, since the order of a set of text differs from run to run."""
    return f"{{{', '.join(sorted(map(repr, rows)))}}}" if rows else "set()"
