"""Search without pruning, to show what pruning saves."""

from collections.abc import Iterator
from itertools import product

from reference.csp import CSP, Val, Var
from reference.state import Counts, State


def generate_and_test(csp: CSP[Var, Val], counts: Counts | None = None) -> Iterator[dict[Var, Val]]:
    """Build every complete assignment, and only then test it. Each one counts as a node."""
    state = State(csp, counts or Counts(), None, pruned=False)
    for values in product(*csp.domains.values()):
        state.counts.visit()
        state.assignment = dict(zip(csp.domains, values, strict=True))
        if all(state.consistent(*pair) for pair in state.assignment.items()):
            yield state.assignment
