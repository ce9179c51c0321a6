"""What a set of results says about a class: how the scores lie, and who has which fault."""

import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from judge.core.messages import Message
from judge.core.terms import CaseVerdict, Rule, RuleVerdict
from judge.grading.result import Result, TaskResult
from judge.grading.review import solver_failed
from judge.problems.model import ANSWERS, SPEED

_BANDS = 10
# The site's database holds rows of 0.1.0, which have an English label in place of a name.
_NAMES_OF_OLD_LABELS = {
    "Wrong answer": "wrong_answer",
    "Over the time limit": "time_limit",
    "Over the memory limit": "memory_limit",
    "Over the output limit": "output_limit",
    "Crashes": "runtime_error",
    "Does not load": "load_error",
    "Slow": "slow",
} | {f"{rule.label} {verdict}": f"{rule}:{verdict}" for rule in Rule for verdict in RuleVerdict}


@dataclass(frozen=True, order=True)
class SolverFault:
    """Plain strings, equal for all who make the same mistake, so it can be stored and counted."""

    task: str
    name: str
    """Stable: a case's verdict, `slow`, `over_budget`, or a rule's, as in `lcv:violated`."""
    cause: str = ""
    """The name of the near miss that explains it, if one does."""
    lost: float | None = field(default=None, compare=False)
    """The points that it cost. None in a row that an earlier release stored."""

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> "SolverFault":
        """From its fields, as this or an earlier release stored them."""
        task, name, cause, *lost = row
        return cls(task, _NAMES_OF_OLD_LABELS.get(name, name), cause, *lost)

    @property
    def label(self) -> Message:
        return _label(self.name)


@dataclass(frozen=True)
class CommonFault:
    task: str
    name: str
    count: int
    causes: tuple[tuple[str, int], ...]
    """Near misses with their counts, the commonest first."""

    @property
    def label(self) -> Message:
        return _label(self.name)


def _label(name: str) -> Message:
    rule, _, key = name.rpartition(":")
    return Message(f"insights.{key}", rule=Rule(rule).label if rule else "")


@dataclass(frozen=True)
class Band:
    low: float
    high: float
    count: int
    """Scores from `low` and under `high`; the last band takes all from `low` up."""


@dataclass(frozen=True)
class Distribution:
    count: int
    mean: float
    median: float
    full_marks: int
    bands: tuple[Band, ...]


def faults(result: Result) -> tuple[SolverFault, ...]:
    return tuple(fault for task in result.tasks for fault in _with_costs(task))


def _with_costs(task: TaskResult) -> list[SolverFault]:
    """Each lost point is put down to one fault: a crash also costs the rules that it hid."""
    found = _task_faults(task)
    lost = {part.name: part.max_score - part.score for part in task.parts}
    failed = Counter(str(case.verdict) for case in task.cases)
    shares = {f.name: failed[f.name] or 1 for f in found if ":" not in f.name and f.name != "slow"}
    costs = {}
    for fault in found:
        rule = fault.name.rpartition(":")[0]
        if rule and shares and _hidden_by_failure(task, Rule(rule)):
            costs[fault.name] = 0.0
        elif rule or fault.name == "slow":
            costs[fault.name] = lost.pop(rule or SPEED, 0.0)
    # Speed also earns nothing without a real search, which the answers are not to blame for.
    rest = sum(lost.values()) if lost.get(ANSWERS) or task.not_run else 0.0
    costs |= {name: rest * share / sum(shares.values()) for name, share in shares.items()}
    return [replace(fault, lost=round(costs[fault.name], 2)) for fault in found]


def _hidden_by_failure(task: TaskResult, rule: Rule) -> bool:
    finding = task.rules[rule]
    return finding.verdict is RuleVerdict.UNPROVEN and (solver_failed(finding) or not task.answered)


def _task_faults(task: TaskResult) -> list[SolverFault]:
    failed = {case.verdict for case in task.cases} - {CaseVerdict.ACCEPTED, CaseVerdict.SKIPPED}
    found = [SolverFault(task.name, str(verdict)) for verdict in CaseVerdict if verdict in failed]
    if task.not_run and not task.not_run.machine_busy:
        found.append(SolverFault(task.name, "over_budget"))
    unchecked = task.step and all(map(solver_failed, task.rules.values()))
    if CaseVerdict.LOAD_ERROR in failed or unchecked or (task.not_run and task.not_run.rules):
        return found  # Whatever else is amiss follows from this.
    for rule, finding in task.rules.items():
        if finding.verdict is not RuleVerdict.USED:
            cause = finding.diagnosis.name if finding.diagnosis else ""
            found.append(SolverFault(task.name, f"{rule}:{finding.verdict}", cause))
    if task.speed and task.speed.ratio > task.speed.full:
        found.append(SolverFault(task.name, "slow"))
    return found


def commonest_faults(by_student: Iterable[Iterable[SolverFault]]) -> list[CommonFault]:
    counts = Counter(fault for found in by_student for fault in found)
    causes: dict[tuple[str, str], Counter[str]] = {}
    for fault, count in sorted(counts.items()):
        causes.setdefault((fault.task, fault.name), Counter())[fault.cause] = count
    common = [
        CommonFault(task, name, seen.total(), tuple(c for c in seen.most_common() if c[0]))
        for (task, name), seen in causes.items()
    ]
    return sorted(common, key=lambda fault: -fault.count)


def distribution(scores: Sequence[float], max_score: float) -> Distribution:
    edges = [round(max_score * step / _BANDS, 2) for step in range(_BANDS + 1)]
    counts = Counter(sum(score >= edge for edge in edges[1:-1]) for score in scores)
    return Distribution(
        count=len(scores),
        mean=round(statistics.fmean(scores or [0]), 2),
        median=round(statistics.median(scores or [0]), 2),
        full_marks=sum(score >= max_score for score in scores),
        bands=tuple(Band(edges[step], edges[step + 1], counts[step]) for step in range(_BANDS)),
    )
