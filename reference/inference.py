"""What follows from an assignment. Each function says whether the search may go on."""

from collections import deque
from itertools import product

from reference.csp import Constraint, Val, Var
from reference.state import State


def no_inference(state: State[Var, Val], variable: Var) -> bool:
    return True


def forward_checking(state: State[Var, Val], variable: Var) -> bool:
    """Remove from each unassigned neighbour the values that clash with this variable's."""
    for other in state.unassigned_neighbors(variable):
        if revise(state, other, variable) and not state.domains[other]:
            return False
    for constraint in state.csp.others.get(variable, ()):
        waiting = [other for other in constraint.scope if other not in state.assignment]
        if len(waiting) == 1:
            revise_constraint(state, waiting[0], constraint)
            if not state.domains[waiting[0]]:
                return False
    return True


def maintain_arc_consistency(state: State[Var, Val], variable: Var) -> bool:
    """AC-3, starting from the arcs into the variable just assigned."""
    # Nothing has made the domains arc consistent before the first assignment.
    heads = list(state.domains) if len(state.assignment) == 1 else [variable]
    queue = deque((tail, head) for head in heads for tail in state.unassigned_neighbors(head))
    while queue:
        tail, head = queue.popleft()
        shrank = revise(state, tail, head)
        shared = [each for each in state.csp.others.get(tail, ()) if head in each.scope]
        for constraint in shared:
            shrank |= revise_constraint(state, tail, constraint)
        if shrank:
            if not state.domains[tail]:
                return False
            # What `head` took from `tail` supported none of its values, unless they share more.
            others = state.unassigned_neighbors(tail)
            queue.extend((other, tail) for other in others if other != head or shared)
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


def revise_constraint(state: State[Var, Val], tail: Var, constraint: Constraint[Var, Val]) -> bool:
    """The same for a constraint of any width: a value needs support from all the others at once."""

    def is_supported(value: Val) -> bool:
        choices = ([value] if each == tail else state.domains[each] for each in constraint.scope)
        return any(state.satisfies(constraint, values) for values in product(*choices))

    supported = [value for value in state.domains[tail] if is_supported(value)]
    if len(supported) == len(state.domains[tail]):
        return False
    state.narrow(tail, supported)
    return True
