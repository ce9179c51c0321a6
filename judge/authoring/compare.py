"""The experiment of the lab report: the reference with and without each heuristic."""

import math
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from random import Random
from statistics import median_low

from judge.authoring.effort import Effort, measure
from judge.core.instance import Instance
from judge.core.messages import Message
from judge.core.terms import Goal, Rule
from judge.kinds.expected import as_csp
from reference import CSP, Counts, Strategy, generate_and_test, solutions

# A node of a large map can take thousands of checks, so nodes alone would not bound the time.
_STEPS_PER_ALLOWED_NODE = 30
_FEWEST_STEPS = 1_000_000
_HOPELESS_AFTER_RUNS = 3
_SHORTEST_TIMING_SECONDS = 0.005
# Windows counts CPU time in ticks of 16 ms, longer than most of these runs.
_clock = time.perf_counter if sys.platform == "win32" else time.process_time


class Measure(StrEnum):
    NODES = "nodes"
    CHECKS = "checks"
    SECONDS = "seconds"


@dataclass(frozen=True)
class Method:
    group: Message
    name: Message
    heuristics: tuple[Rule, ...] | None
    """None for generate-and-test."""


@dataclass(frozen=True)
class Trial:
    effort: Effort
    seconds: float

    def value(self, measure: Measure) -> float:
        return self.seconds if measure is Measure.SECONDS else getattr(self.effort, measure)


@dataclass(frozen=True)
class Figure:
    value: float
    at_least: bool
    """A run that was stopped would have raised it."""


@dataclass(frozen=True)
class Spread:
    least: Figure
    median: Figure
    most: Figure


@dataclass(frozen=True)
class Row:
    method: Method
    trials: tuple[Trial, ...]

    @property
    def stopped(self) -> int:
        return sum(not trial.effort.finished for trial in self.trials)

    def spread(self, measure: Measure) -> Spread:
        seen = [trial.value(measure) for trial in self.trials]
        unbounded = [
            trial.value(measure) if trial.effort.finished else math.inf for trial in self.trials
        ]
        return Spread(
            *(Figure(of(seen), of(seen) < of(unbounded)) for of in (min, median_low, max))
        )


@dataclass(frozen=True)
class Experiment:
    name: str
    instance: Instance
    goal: Goal
    runs: int
    max_nodes: int
    seed: int


@dataclass(frozen=True)
class Comparison:
    experiment: Experiment
    rows: tuple[Row, ...]

    @property
    def solutions(self) -> int | None:
        """How many a finished search found; None if none finished."""
        efforts = (trial.effort for row in self.rows for trial in row.trials)
        return next((effort.solutions for effort in efforts if effort.finished), None)


def compare(
    experiment: Experiment, progress: Callable[[str], None] = lambda _activity: None
) -> Comparison:
    rows = []
    for method in _methods(experiment.instance):
        progress(method.name)
        rows.append(Row(method, tuple(_trials(experiment, method))))
    return Comparison(experiment, tuple(rows))


def _methods(instance: Instance) -> Iterator[Method]:
    ordering = [Rule.MRV, *[Rule.DEGREE] * (not instance.all_are_neighbors), Rule.LCV]
    inference = [Rule.FORWARD_CHECKING, Rule.AC3]
    everything = (*ordering, Rule.AC3)
    group = Message("compare.group_none")
    yield Method(group, Message("compare.generate_and_test"), None)
    yield Method(group, Message("compare.plain"), ())
    group = Message("compare.group_one")
    for rule in (*ordering, *inference):
        yield Method(group, Message("compare.only", rule=rule.label), (rule,))
    group = Message("compare.group_all")
    yield Method(group, Message("compare.all_ac3"), everything)
    yield Method(group, Message("compare.all_forward"), (*ordering, Rule.FORWARD_CHECKING))
    group = Message("compare.group_all_but_one")
    for rule in everything:
        rest = tuple(other for other in everything if other != rule)
        yield Method(group, Message(f"compare.without_{rule}"), rest)


def _trials(experiment: Experiment, method: Method) -> Iterator[Trial]:
    """One for each tie-break, or fewer if they keep using up their whole budget."""
    csp = as_csp(experiment.instance)
    max_steps = max(experiment.max_nodes * _STEPS_PER_ALLOWED_NODE, _FEWEST_STEPS)
    stopped = 0
    for run in range(experiment.runs):
        tie_break = Random(f"{experiment.seed}/{run}").getrandbits(32)
        search = partial(_search, method.heuristics, tie_break)
        times: list[float] = []
        # One run of a fraction of a millisecond measures the machine's mood.
        while sum(times) < _SHORTEST_TIMING_SECONDS:
            start = _clock()
            effort = measure(search, csp, experiment.goal, max_steps, experiment.max_nodes)
            times.append(_clock() - start)
        yield Trial(effort, median_low(times))
        stopped += not effort.finished
        if stopped == _HOPELESS_AFTER_RUNS == run + 1:
            return


def _search(
    heuristics: Sequence[Rule] | None, seed: int, csp: CSP[int, int], counts: Counts
) -> Iterator[dict[int, int]]:
    if heuristics is not None:
        return solutions(csp, Strategy.using(heuristics, seed), counts)
    random = Random(seed)
    domains = {name: random.sample(values, len(values)) for name, values in csp.domains.items()}
    return generate_and_test(replace(csp, domains=domains), counts)
