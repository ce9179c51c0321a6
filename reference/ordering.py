"""Which variable to assign next, and in which order to try its values."""

from collections.abc import Callable

from reference.csp import Val, Var
from reference.state import State


def first_unassigned(state: State[Var, Val]) -> Var:
    return next(variable for variable in state.domains if variable not in state.assignment)


def mrv(state: State[Var, Val]) -> Var:
    """Minimum remaining values: the variable most likely to fail."""
    return _any_of(state, _fewest_values(state))


def mrv_then_degree(state: State[Var, Val]) -> Var:
    return _any_of(state, _most_neighbors(state, _fewest_values(state)))


def degree(state: State[Var, Val]) -> Var:
    """The variable that constrains the most unassigned others."""
    return _any_of(state, _most_neighbors(state, state.unassigned()))


def given_order(state: State[Var, Val], variable: Var) -> list[Val]:
    """No preference: every value ties."""
    values = list(state.domains[variable])
    if state.random:
        state.random.shuffle(values)
    return values


def lcv(state: State[Var, Val], variable: Var) -> list[Val]:
    """Least constraining value first: the one that leaves the neighbours most choice."""
    left = {other: _remaining(state, other) for other in state.unassigned_neighbors(variable)}

    def ruled_out(value: Val) -> int:
        return sum(
            not state.allows(variable, value, other, other_value)
            for other, values in left.items()
            for other_value in values
        )

    def made_illegal(value: Val) -> int:
        """The same count, where constraints on more than the pair decide too."""
        state.assignment[variable] = value
        lost = sum(not state.consistent(other, x) for other, values in left.items() for x in values)
        del state.assignment[variable]
        return lost

    cost = made_illegal if variable in state.csp.others else ruled_out
    return sorted(given_order(state, variable), key=cost)


def _remaining(state: State[Var, Val], variable: Var) -> list[Val]:
    if state.pruned:
        return state.domains[variable]
    return [value for value in state.domains[variable] if state.consistent(variable, value)]


def _fewest_values(state: State[Var, Val]) -> list[Var]:
    return _minima(state.unassigned(), lambda variable: len(_remaining(state, variable)))


def _most_neighbors(state: State[Var, Val], candidates: list[Var]) -> list[Var]:
    return _minima(candidates, lambda variable: -len(state.unassigned_neighbors(variable)))


def _minima(candidates: list[Var], cost: Callable[[Var], int]) -> list[Var]:
    costs = [cost(variable) for variable in candidates]
    least = min(costs)
    return [variable for variable, own in zip(candidates, costs, strict=True) if own == least]


def _any_of(state: State[Var, Val], tied: list[Var]) -> Var:
    return state.random.choice(tied) if state.random else tied[0]
