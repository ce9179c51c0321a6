"""What simulated solvers count when they choose a variable or a value, rightly or wrongly."""

from judge.audit.model.state import State
from judge.audit.rules.readings import ruled_out


def size(state: State, domains: int, variable: int) -> int:
    return (domains & state.model.fields[variable]).bit_count()


def size_at_start(state: State, variable: int) -> int:
    while state.parent:
        state = state.parent
    return size(state, state.legal, variable)


def unassigned_degree(state: State, variable: int) -> int:
    return (state.model.neighbors[variable] & state.unassigned).bit_count()


def full_degree(state: State, variable: int) -> int:
    return state.model.neighbors[variable].bit_count()


def uses(state: State, value: int) -> int:
    return (
        state.legal & state.model.with_value(value) & ~state.model.fields_of(state.unassigned)
    ).bit_count()


def ruled_out_for_all(state: State, domains: int, variable: int, value: int) -> int:
    """As if an assigned neighbour still had every value that none of its own neighbours has."""
    model = state.model
    taken = state.legal & ~model.fields_of(state.unassigned)
    assigned = model.members(model.neighbors[variable] & ~state.unassigned)
    spare = sum(not taken & model.clashes[other][value] for other in assigned)
    return ruled_out(state, domains, variable, value) + spare


def ruled_out_with_leftovers(state: State, domains: int, variable: int, value: int) -> int:
    """As if an assigned neighbour still had the values that it had when it was assigned."""
    while state.parent:
        domains |= state.parent.legal & state.model.fields[state.variable]
        state = state.parent
    return ruled_out(state, domains, variable, value)


def scattered(state: State, variable: int) -> int:
    """As good as random, and the same on every run."""
    return (variable * 7919 + state.depth * 104_729 + state.used * 31) % 101


def sizes_of_losers(state: State, domains: int, variable: int, value: int) -> list[int]:
    """For each value that this try would rule out, how many values its variable has."""
    lost = domains & state.ruled_out_by(variable, value)
    losers = state.model.members(state.model.more_than(lost, 0))
    return [n for each in losers for n in [size(state, domains, each)] * size(state, lost, each)]


def blockers(state: State, variable: int, value: int) -> int:
    """How often assigned variables have ruled out the values that this try would rule out."""
    model = state.model
    at_stake = model.clashes[variable][value] & model.fields_of(state.unassigned)
    return sum((at_stake & model.clashes[v][x]).bit_count() for v, x in state.path())
