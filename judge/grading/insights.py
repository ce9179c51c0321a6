"""What a set of results says about a class: how the scores lie, and what to teach next."""

import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from judge.core.terms import CaseVerdict, RuleVerdict
from judge.grading.result import Result, TaskResult

_BANDS = 10
_ANSWER_FAULTS = {
    CaseVerdict.WRONG_ANSWER: "Wrong answer",
    CaseVerdict.TIME_LIMIT: "Over the time limit",
    CaseVerdict.MEMORY_LIMIT: "Over the memory limit",
    CaseVerdict.OUTPUT_LIMIT: "Over the output limit",
    CaseVerdict.RUNTIME_ERROR: "Crashes",
    CaseVerdict.LOAD_ERROR: "Does not load",
}


@dataclass(frozen=True, order=True)
class Fault:
    """Plain strings, equal for all who make the same mistake, so it can be stored and counted."""

    task: str
    label: str
    """Such as `LCV violated` or `Wrong answer`."""
    cause: str = ""
    """The name of the near miss that explains it, if one does."""


@dataclass(frozen=True)
class CommonFault:
    task: str
    label: str
    count: int
    causes: tuple[tuple[str, int], ...]
    """Near misses with their counts, the commonest first."""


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


def faults(result: Result) -> tuple[Fault, ...]:
    return tuple(fault for task in result.tasks for fault in _task_faults(task))


def _task_faults(task: TaskResult) -> list[Fault]:
    verdicts = {case.verdict for case in task.cases}
    found = [Fault(task.name, label) for v, label in _ANSWER_FAULTS.items() if v in verdicts]
    if CaseVerdict.LOAD_ERROR in verdicts:
        return found  # Whatever else is amiss follows from this.
    for rule, finding in task.rules.items():
        if finding.verdict is not RuleVerdict.USED:
            cause = finding.diagnosis.name if finding.diagnosis else ""
            found.append(Fault(task.name, f"{rule.label} {finding.verdict}", cause))
    if task.speed and task.speed.ratio > task.speed.full:
        found.append(Fault(task.name, "Slow"))
    return found


def commonest_faults(by_student: Iterable[Iterable[Fault]]) -> list[CommonFault]:
    counts = Counter(fault for found in by_student for fault in found)
    causes: dict[tuple[str, str], Counter[str]] = {}
    for fault, count in sorted(counts.items()):
        causes.setdefault((fault.task, fault.label), Counter())[fault.cause] = count
    common = [
        CommonFault(task, label, seen.total(), tuple(c for c in seen.most_common() if c[0]))
        for (task, label), seen in causes.items()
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
