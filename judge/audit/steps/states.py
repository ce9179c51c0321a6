"""The states that a step task's function is called on, and the searches that they come from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product
from random import Random
from typing import Any

from judge.audit.model.packed import PackedModel, Pruning
from judge.audit.model.state import State
from judge.core.instance import Instance
from judge.core.terms import Step

_FROM_ONE_SEARCH = {True: 9, False: 5}
"""By whether the search has a choice there. Most states have a forced value, and show less."""
_UNPRUNED_SHARE = 0.3
_ROUNDS = 6
_VARIABLES_IN_ALL = 30_000
"""Of all candidates together. The work on each grows with its variables."""


@dataclass(frozen=True, eq=False)
class StepState:
    state: State
    """The assignment. For `infer`, its last try is the one to infer from."""
    remaining: int
    """The domains that the function is given. None is empty."""
    variable: int | None = None

    @property
    def model(self) -> PackedModel:
        return self.state.model

    @property
    def instance(self) -> Instance:
        return self.model.instance

    @cached_property
    def unassigned(self) -> list[int]:
        return list(self.model.members(self.state.unassigned))

    @cached_property
    def as_given(self) -> State:
        """The same assignment, with `remaining` in place of the legal values."""
        state = State(self.model)
        state.legal, state.unassigned = self.remaining, self.state.unassigned
        return state

    @property
    def subject(self) -> int:
        """The `variable` of a step that has one."""
        assert self.variable is not None
        return self.variable

    def values(self, variable: int) -> list[int]:
        return self.model.values(self.remaining, variable)

    def count(self, variable: int) -> int:
        return self.model.count(self.remaining, variable)

    def arguments(self) -> dict[str, Any]:
        """What follows the kind's own arguments, by name."""
        names, values = self.instance.variables, self.instance.values
        assigned = (*self.model.givens.items(), *self.state.path())
        found: dict[str, Any] = {
            "assignment": {names[variable]: values[x] for variable, x in assigned},
            "remaining": {
                name: [values[x] for x in self.values(v)] for v, name in enumerate(names)
            },
        }
        return found if self.variable is None else found | {"variable": names[self.variable]}

    def call_source(self, function: str) -> tuple[list[str], str]:
        """As `Instance.call_source`."""
        lines, call = self.instance.call_source(function)
        arguments = self.arguments()
        lines = [*lines, *(f"{name} = {value!r}" for name, value in arguments.items())]
        return lines, f"{call.removesuffix(')')}, {', '.join(arguments)})"


def candidate_states(
    models: Sequence[PackedModel], step: Step, prunings: Sequence[Pruning], random: Random
) -> list[StepState]:
    """From searches that prune in each of these ways, with MRV and without. In random order."""
    found: dict[object, StepState] = {}
    for number, model, pruning, mrv in product(range(_ROUNDS), models, prunings, (True, False)):
        if number and len(found) * model.size > _VARIABLES_IN_ALL:
            break
        root = State(model)
        visited = list(islice(_search(root, pruning, mrv, random), 2 * model.size + 20))
        if step is Step.INFER:
            usable = visited[1:]
        else:
            usable = [state for state in visited if state.unassigned and not state.refuted(pruning)]
        # The first and the last step of a search are where a function's corner cases lie.
        sample = usable[:1] + sorted(usable, key=lambda state: state.depth)[-1:]
        for has_choice, most in _FROM_ONE_SEARCH.items():
            alike = [state for state in usable if _has_choice(state, step, pruning) is has_choice]
            sample += random.sample(alike, min(most, len(alike)))
        for state in sample:
            each = _step_state(state, step, pruning, random)
            if step is not Step.ORDER_VALUES or _is_plain(each):
                found.setdefault((model, state.unassigned, each.remaining, each.variable), each)
    return random.sample(list(found.values()), len(found))


def _search(root: State, pruning: Pruning, mrv: bool, random: Random) -> Iterator[State]:
    """The states of a backtracking search with random ties, its dead ends among them."""
    model, pending = root.model, [root]
    while pending:
        yield (state := pending.pop())
        if state.unassigned and not state.refuted(pruning):
            domains = state.domains(pruning)
            _, _, variable = min(
                (mrv and model.count(domains, v), random.random(), v)
                for v in model.members(state.unassigned)
            )
            values = model.values(domains, variable)
            pending += [state.child(variable, x) for x in random.sample(values, len(values))]


def _has_choice(state: State, step: Step, pruning: Pruning) -> bool:
    model = state.model
    if step is Step.INFER and state.parent:
        return model.count(state.parent.domains(pruning), state.variable) > 1
    return not state.unassigned & ~model.more_than(state.domains(pruning), 1)


def _step_state(state: State, step: Step, pruning: Pruning, random: Random) -> StepState:
    if step is Step.INFER and state.parent:
        return StepState(state, _with_assigned(state, state.parent, pruning), state.variable)
    # Some courses' searches prune only at the start, or not after every try.
    ancestors = state.ancestors()
    last_pruned = random.choice([state, state, state, ancestors[0], random.choice(ancestors)])
    given = StepState(state, _with_assigned(state, last_pruned, pruning))
    if step is Step.SELECT_VARIABLE:
        return given
    return _for_ordering(given, random)


def _for_ordering(given: StepState, random: Random) -> StepState:
    model, remaining = given.model, given.remaining
    several = [variable for variable in given.unassigned if given.count(variable) > 1]
    variable = random.choice(several or given.unassigned)
    # Only a value that clashes with an assigned neighbour shows whether those are counted. It is
    # there in a search that takes the variable's first domain, and tests each value as it tries it.
    if random.random() < _UNPRUNED_SHARE:
        remaining |= given.state.ancestors()[0].legal & model.fields[variable]
    return StepState(given.state, remaining, variable)


def _with_assigned(state: State, earlier: State, pruning: Pruning) -> int:
    """The domains of an earlier state, where each variable assigned since has just its value."""
    model, domains = state.model, earlier.domains(pruning)
    for variable, value in state.path():
        domains = domains & ~model.fields[variable] | model.bit(variable, value)
    return domains


def _is_plain(given: StepState) -> bool:
    """False where textbooks do not say what a value rules out.

    That is so if it clashes with an assigned variable, and the two share a further constraint.
    """
    model, variable = given.model, given.subject
    shared = 0
    for table in model.tables[variable]:
        shared |= given.remaining & model.fields_of(table.flags & ~given.state.unassigned)
    return not any(model.clashes[variable][x] & shared for x in given.values(variable))
