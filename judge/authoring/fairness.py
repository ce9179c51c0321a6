"""Whether every right solver can finish a task's cases, whatever its tie-breaks.

Verdicts rest on counted steps and seeded tie-breaks, never on a clock, so that a problem which
verifies on one machine verifies on all.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from random import Random

from judge.authoring.effort import STEPS_PER_SECOND, Effort, measure
from judge.authoring.outcome import CaseCost, Finding, ProblemWarning
from judge.core.errors import Flaw, ProblemError
from judge.core.instance import Instance
from judge.core.messages import Message
from judge.core.terms import Goal, Language, Rule
from judge.kinds.expected import as_csp, every_solution, solve
from judge.problems.loading import PROBLEM_FILE
from judge.problems.model import Case, Problem, Task
from reference import CSP, Counts, Strategy, solutions
from reference.state import State

MARGIN = 10
"""How many times under the limit the slowest right solver must stay."""

_MOST_ROUNDS = 20
_STEPS_PER_CASE = STEPS_PER_SECOND
_STEPS_PER_PROBLEM = 180 * STEPS_PER_SECOND
_TIMED_SPREAD = 2
"""The factor by which tie-breaks may change the work on the timed instances."""
_TIMED_TIE_BREAKS = 4
_TRACE_OVERHEAD = 3.5
"""How much slower a right solver is for tracing before it tests a value."""


@dataclass(frozen=True)
class _Variant:
    """One solver that keeps all the rules of a task."""

    heuristics: tuple[Rule, ...]
    tie_break: int | None = None
    shuffled: bool = False
    """It takes the variables in an order of its own, as one that keeps them in a set does."""
    wasteful: bool = False
    """It tries every tied variable at each level, not just one of them."""

    @property
    def name(self) -> Message:
        labels = " + ".join(rule.label for rule in self.heuristics)
        name = Message.verbatim(labels) if labels else Message("verify.plain")
        return Message("verify.shuffled", name=name) if self.shuffled else name

    def search(self, csp: CSP[int, int], counts: Counts) -> Iterator[object]:
        if self.shuffled:
            order = Random(self.tie_break or 0).sample(list(csp.domains.items()), len(csp.domains))
            csp = replace(csp, domains=dict(order))
        if self.wasteful:
            return _over_all_ties(State(csp, counts, None, pruned=True), self.heuristics)
        return solutions(csp, Strategy.using(self.heuristics, self.tie_break), counts)


class _TooMuchWork(Exception):
    pass


class _Meter:
    """Runs searches out of one budget, so that checking any problem comes to an end."""

    def __init__(self) -> None:
        self.spent = 0
        self.known: dict[object, Effort] = {}

    def run(self, variant: _Variant, instance: Instance, task: Task) -> Effort:
        """Tasks tend to share their cases, so no run is made twice."""
        limit = task.limits.cpu_seconds * STEPS_PER_SECOND
        key = (variant, instance, task.goal is Goal.ONE, limit)
        if key not in self.known:
            left = _STEPS_PER_PROBLEM - self.spent
            effort = measure(variant.search, as_csp(instance), task.goal, min(limit, left))
            if not effort.finished and left < limit:
                raise _TooMuchWork
            self.spent += effort.steps
            self.known[key] = effort
        return self.known[key]


def check_fairness(
    problem: Problem, seed: int, progress: Callable[[str], None]
) -> Iterator[Finding]:
    meter = _Meter()
    for task in problem.tasks:
        try:
            for case in task.cases:
                progress(Message("verify.trying_solvers", case=case.name, task=task.name))
                yield from _check_case(task, case, seed, meter)
        except _TooMuchWork:
            message = Message("verify.too_much_work", case=case.name, task=task.name)
            yield Flaw(PROBLEM_FILE, case.line, message, Message("verify.fewer_cases"))
            return
        if task.speed:
            progress(Message("verify.trying_ties", task=task.name))
            yield from _check_timing(problem, task, seed)


def _check_case(task: Task, case: Case, seed: int, meter: _Meter) -> Iterator[Finding]:
    limit = task.limits.cpu_seconds
    instance = case.instance(seed)
    reference_run = meter.run(_Variant(task.requires), instance, task)
    if not reference_run.finished:
        message = Message(
            "verify.too_hard",
            case=case.name,
            task=task.name,
            limit=limit,
            nodes=reference_run.nodes,
        )
        yield Flaw(PROBLEM_FILE, case.line, message, Message("verify.smaller_case"))
        return
    try:
        solve(instance) if task.goal is Goal.ONE else every_solution(instance, task.goal)
    except ProblemError as error:
        yield from (replace(flaw, line=case.line) for flaw in error.flaws)
        return

    runs = list(_runs(task, case, seed, meter))
    variant, slowest = max(runs, key=lambda run: run[1].steps)
    fewest, most = (
        of(reference_run.nodes, *(effort.nodes for _, effort in runs)) for of in (min, max)
    )
    seconds = slowest.steps / STEPS_PER_SECOND
    yield CaseCost(task.name, case.name, len(runs), fewest, most, seconds, slowest.finished, limit)
    if not slowest.finished:
        message = Message(
            "verify.luck",
            case=case.name,
            task=task.name,
            nodes=reference_run.nodes,
            solver=variant.name,
            most=slowest.nodes,
            limit=limit,
        )
        yield Flaw(PROBLEM_FILE, case.line, message, Message("verify.smaller_case"))
    elif seconds * MARGIN > limit:
        message = Message(
            "verify.unfair_limit",
            case=case.name,
            task=task.name,
            limit=limit,
            fewest=fewest,
            most=most,
            solver=variant.name,
            seconds=seconds,
            margin=MARGIN,
        )
        enough = math.ceil(seconds * MARGIN)
        longer = Message("verify.longer_limit", seconds=enough)
        yield Flaw(
            PROBLEM_FILE,
            case.line,
            message,
            longer if enough <= 60 else Message("verify.smaller_case"),
        )
    elif (
        task.goal is Goal.ONE
        and {Rule.MRV, Rule.DEGREE} & set(task.requires)
        and not task.kind.needs_orderly_search
        and not meter.run(_Variant(task.requires, wasteful=True), instance, task).finished
    ):
        message = Message("verify.tied_loop", case=case.name, task=task.name)
        remedy = Message("verify.tied_loop_remedy")
        yield ProblemWarning(PROBLEM_FILE, case.line, message, remedy)


def _check_timing(problem: Problem, task: Task, seed: int) -> Iterator[Flaw]:
    full = task.speed[Language.PYTHON].full
    if Language.PYTHON in problem.languages and full < _TRACE_OVERHEAD:
        cause = "tie_breaks" if full < _TIMED_SPREAD else "trace_line"
        message = Message(f"verify.narrow_band_{cause}", full=full, task=task.name)
        sort = Flaw if full < _TIMED_SPREAD else ProblemWarning
        yield sort(PROBLEM_FILE, task.line, message, Message("verify.narrow_band_remedy"))

    timed = [as_csp(each) for each in task.kind.timed_instances(task.requires, seed)]
    searches = (_Variant(task.requires, n).search for n in range(_TIMED_TIE_BREAKS))
    nodes = [
        sum(measure(search, csp, task.goal, STEPS_PER_SECOND).nodes for csp in timed)
        for search in searches
    ]
    if max(nodes) > _TIMED_SPREAD * min(nodes):
        message = Message(
            "verify.timing_varies", task=task.name, fewest=min(nodes), most=max(nodes)
        )
        yield Flaw(PROBLEM_FILE, task.line, message, Message("problem.remove_speed"))


def _runs(task: Task, case: Case, seed: int, meter: _Meter) -> Iterator[tuple[_Variant, Effort]]:
    """Every variant, round after round of tie-breaks and draws, for as long as that is cheap."""
    steps = 0
    for number in range(_MOST_ROUNDS):
        instance = case.instance(seed + number)
        for variant in _variants(task, instance):
            effort = meter.run(replace(variant, tie_break=number or None), instance, task)
            steps += effort.steps
            yield variant, effort
            if not effort.finished:
                return
        if steps > _STEPS_PER_CASE:
            return


def _variants(task: Task, instance: Instance) -> Iterator[_Variant]:
    required, sparse = set(task.requires), not instance.all_are_neighbors
    scattered = sparse and not task.kind.needs_orderly_search
    orders: list[tuple[Rule, ...]] = [(), (Rule.MRV,)]
    if Rule.FIXED_ORDER in required:
        orders = [()]
    elif sparse:
        orders += [(Rule.DEGREE,)] * (scattered or Rule.DEGREE in required)
        orders += [(Rule.MRV, Rule.DEGREE)]
    inferences = [(), (Rule.FORWARD_CHECKING,), (Rule.AC3,)]
    for order, values, inference in product(orders, [(), (Rule.LCV,)], inferences):
        heuristics = (*order, *values, *inference)
        kept = {Rule.BACKTRACKING, Rule.FIXED_ORDER, *heuristics}
        if kept & {Rule.MRV, Rule.AC3}:
            kept.add(Rule.FORWARD_CHECKING)
        if required <= kept:
            yield _Variant(heuristics)
            if scattered and not (order or values or Rule.FIXED_ORDER in required):
                yield _Variant(heuristics, shuffled=True)


def _over_all_ties(state: State[int, int], rules: tuple[Rule, ...]) -> Iterator[object]:
    strategy = Strategy.using({*rules, Rule.FORWARD_CHECKING})
    ranks = {
        variable: (
            len(state.domains[variable]) if Rule.MRV in rules else 0,
            -len(state.unassigned_neighbors(variable)) if Rule.DEGREE in rules else 0,
        )
        for variable in state.unassigned()
    }
    if not ranks:
        yield state.assignment
        return
    best = min(ranks.values())
    for variable in (variable for variable, rank in ranks.items() if rank == best):
        for value in strategy.order_values(state, variable):
            state.counts.visit()
            mark = len(state.trail)
            state.assignment[variable] = value
            state.narrow(variable, [value])
            if strategy.infer(state, variable):
                yield from _over_all_ties(state, rules)
            state.undo(mark)
            del state.assignment[variable]
