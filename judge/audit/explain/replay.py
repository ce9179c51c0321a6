"""The start of one search, step by step, for the report to play."""

from collections.abc import Collection, Mapping, Sequence

from judge.audit.findings import Replay, ReplayStep
from judge.audit.model.packed import Pruning
from judge.audit.trace.searches import TracedSearch
from judge.audit.trace.tree import Node
from judge.core.terms import Rule

_STEPS = 120
_MOST_STEPS = 300


def most_telling(searches: Sequence[TracedSearch]) -> TracedSearch | None:
    """The smallest search that both backtracks and succeeds, if there is one."""
    traced = [search for search in searches if search.tree.nodes]
    telling = (search for search in traced if search.tree.reached and search.tree.backtracks())
    return next(telling, traced[0] if traced else None)


def replay_of(
    search: TracedSearch,
    pruning: Pruning,
    broken: Mapping[Rule, Collection[Node]],
    through: int = 0,
) -> Replay:
    """It goes on at least to try number `through`, within a limit."""
    model = search.model
    last = min(max(_STEPS, through + 10), _MOST_STEPS)
    nodes = [node for node in search.tree.nodes if node.number < last]
    steps = []
    for node in nodes:
        state = node.state
        domains = state.domains(pruning) if state.consistent else node.before.legal
        opponents = [] if state.consistent else state.opponents(state.variable, state.value)
        steps.append(
            ReplayStep(
                state.variable,
                state.value,
                state.depth - 1,
                tuple(model.mask(domains, variable) for variable in range(model.size)),
                tuple(v for v, _ in opponents),
                tuple(rule for rule, violations in broken.items() if node in violations),
                search.observation.events[node.number].line,
            )
        )
    complete = search.observation.complete and len(nodes) == len(search.tree.nodes)
    legal = search.tree.root.state.legal
    start = [model.mask(legal, variable) for variable in range(model.size) if model.givens]
    return Replay(search.instance, tuple(steps), complete, tuple(start))
