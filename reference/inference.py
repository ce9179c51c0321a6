"""What follows from an assignment. Each function says whether the search may go on."""

from collections import deque

from reference.csp import Val, Var
from reference.state import State


def no_inference(state: State[Var, Val], variable: Var) -> bool:
    return True


def forward_checking(state: State[Var, Val], variable: Var) -> bool:
    """Remove from each unassigned neighbour the values that clash with this variable's."""
    for other in state.unassigned_neighbors(variable):
        if revise(state, other, variable) and not state.domains[other]:
            return False
    return True


def maintain_arc_consistency(state: State[Var, Val], variable: Var) -> bool:
    """AC-3, starting from the arcs into the variable just assigned."""
    # Nothing has made the domains arc consistent before the first assignment.
    heads = list(state.domains) if len(state.assignment) == 1 else [variable]
    queue = deque((tail, head) for head in heads for tail in state.unassigned_neighbors(head))
    while queue:
        tail, head = queue.popleft()
        if revise(state, tail, head):
            if not state.domains[tail]:
                return False
            queue.extend(
                (other, tail) for other in state.unassigned_neighbors(tail) if other != head
            )
    return True


def revise(state: State[Var, Val], tail: Var, head: Var) -> bool:
    """Drop the values of `tail` that no value of `head` supports; say if any went."""
    supported = [
        value
        for value in state.domains[tail]
        if any(state.allows(tail, value, head, other) for other in state.domains[head])
    ]
    if len(supported) == len(state.domains[tail]):
        return False
    state.narrow(tail, supported)
    return True
