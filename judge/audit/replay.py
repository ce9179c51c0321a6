"""The start of one search, step by step, for the report to play."""

from collections.abc import Collection, Mapping, Sequence

from judge.audit.findings import Replay, ReplayStep
from judge.audit.runs import Run
from judge.audit.search import Visit
from judge.audit.space import View
from judge.core.terms import Rule

_STEPS = 120
_MOST_STEPS = 300


def telling_run(runs: Sequence[Run]) -> Run | None:
    """The smallest search that both retreats and succeeds, if there is one."""
    traced = [run for run in runs if run.search.visits]
    telling = (run for run in traced if run.search.reached and run.search.retreats())
    return next(telling, traced[0] if traced else None)


def replay_of(
    run: Run, view: View, broken: Mapping[Rule, Collection[Visit]], through: int = 0
) -> Replay:
    """It goes on at least to try number `through`, within a limit."""
    space = run.search.root.state.space
    last = min(max(_STEPS, through + 10), _MOST_STEPS)
    visits = [visit for visit in run.search.visits if visit.number < last]
    steps = []
    for visit in visits:
        state = visit.state
        domains = state.domains(view) if state.consistent else visit.before.legal
        steps.append(
            ReplayStep(
                state.variable,
                state.value,
                state.depth - 1,
                tuple(space.mask(domains, variable) for variable in range(space.size)),
                () if state.consistent else tuple(state.conflicts()),
                tuple(rule for rule, violations in broken.items() if visit in violations),
                run.attempt.events[visit.number].line,
            )
        )
    complete = run.attempt.complete and len(visits) == len(run.search.visits)
    return Replay(run.instance, tuple(steps), complete)
