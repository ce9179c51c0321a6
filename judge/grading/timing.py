"""Times a solver against the reference, in interleaved pairs of runs."""

from collections.abc import MutableSequence, Sequence
from dataclasses import dataclass, replace

from judge.audit.evidence import Observation
from judge.core.errors import JudgeError
from judge.core.instance import Instance
from judge.core.messages import NO_MESSAGE, Message
from judge.core.runs import Status
from judge.grading.calls import answer_of, call_for, observation_of
from judge.grading.reference_program import reference_call
from judge.grading.result import Speed
from judge.problems.model import Bands, Task
from judge.sandbox.protocol import Run, Session

_FEWEST_PAIRS = 3
_PAIRS_WHEN_UNSTEADY = 9
_PAIRS_NEAR_AN_EDGE = 11
# The three middle ratios agree if they lie within this factor.
_STEADY = 1.2
# Away from an edge no points depend on precision, so a slow solver is not run for longer than this.
_ENOUGH_CPU_SECONDS = 1.5
# A ratio within this factor of a band's edge could be on the wrong side of it by noise.
_NEAR_EDGE = 1.35
# A first round is stopped at this multiple of the slower band's edge.
_STOP_FACTOR = 1.5
# Noise does not bring a ratio this many times below the edge of full marks.
_FAR_BELOW = 4
_MAX_EVENTS = 300_000
_REFERENCE_CPU_SECONDS = 30.0
_LONGEST_CPU_SECONDS = 30.0


@dataclass(frozen=True)
class _Pair:
    """A round of each program, one right after the other, so that both meet the same load."""

    solver_seconds: float
    reference_seconds: float

    @property
    def ratio(self) -> float:
        return self.solver_seconds / self.reference_seconds


def time_solver(
    session: Session,
    reference: Session,
    task: Task,
    bands: Bands,
    instances: Sequence[Instance],
    reference_rounds: MutableSequence[float],
) -> tuple[Speed, list[Observation]]:
    """The speed, by the median pair, and the solver's last round, for the audit.

    `reference_rounds` are the reference's times on these instances so far, and gain the new ones.
    """
    pairs: list[_Pair] = []
    while True:
        reference_runs = [_run_reference(reference, task, instance) for instance in instances]
        reference_rounds.append(_seconds(reference_runs))
        too_slow = _seconds(reference_runs) * bands.half * _STOP_FACTOR
        allowance = _LONGEST_CPU_SECONDS if pairs else min(_LONGEST_CPU_SECONDS, too_slow)
        runs: list[Run] = []
        for instance in instances:
            left = max(allowance - _seconds(runs), 0.05)
            runs.append(run := session.run(call_for(task, instance, left, _MAX_EVENTS)))
            stopped = run.status is Status.TIME_LIMIT
            failure = _failure(
                run, task, instance, bands.half * _seconds(reference_runs) - _seconds(runs)
            )
            if stopped or failure:
                break
        pairs.append(_Pair(_seconds(runs), _seconds(reference_runs)))
        pairs.sort(key=lambda pair: pair.ratio)
        is_fast = _surely_fast(pairs, reference_rounds, bands)
        if stopped or failure or is_fast or _measured_enough(pairs, bands):
            break
    median = pairs[len(pairs) // 2]
    speed = Speed(
        ratio=round(median.ratio, 2),
        cpu_seconds=round(median.solver_seconds, 6),
        reference_cpu_seconds=round(median.reference_seconds, 6),
        full=bands.full,
        half=bands.half,
        pairs=len(pairs),
        stopped=stopped,
        nodes=sum(run.tries for run in runs) or None,
        reference_nodes=sum(run.tries for run in reference_runs) or None,
        doubt=failure,
        failed=bool(failure),
    )
    timed = zip(runs, instances, strict=False)
    return speed, [observation_of(run, task, instance, timed=True) for run, instance in timed]


def _seconds(runs: Sequence[Run]) -> float:
    return sum(run.cpu_seconds for run in runs)


def _run_reference(reference: Session, task: Task, instance: Instance) -> Run:
    task = replace(task, kind=task.kind.for_reference())
    call = call_for(task, instance, _REFERENCE_CPU_SECONDS, _MAX_EVENTS)
    run = reference.run(reference_call(call, task))
    if run.status is not Status.RETURNED or run.cpu_seconds <= 0:
        cause = run.crash.message if run.crash else Message("grading.no_measurable_time")
        raise JudgeError(Message("grading.reference_failed", cause=cause))
    return run


def _failure(run: Run, task: Task, instance: Instance, spare_seconds: float) -> Message:
    """Why this run forfeits the speed points. The instance is secret, so nothing is quoted."""
    checked = answer_of(run, task, instance)
    if checked:
        wrong = Message("grading.timed_answer_wrong", instance=instance.describe())
        return wrong if checked.mistake else NO_MESSAGE
    if run.status is Status.TIME_LIMIT and spare_seconds < 0:
        return NO_MESSAGE
    return Message(f"grading.timed_run_{run.status}", instance=instance.describe())


def _surely_fast(pairs: Sequence[_Pair], reference_rounds: Sequence[float], bands: Bands) -> bool:
    """Its slowest round is far within full marks, even beside the reference's fastest."""
    slowest = max(pair.solver_seconds for pair in pairs)
    return len(reference_rounds) > 1 and slowest * _FAR_BELOW <= bands.full * min(reference_rounds)


def _measured_enough(pairs: Sequence[_Pair], bands: Bands) -> bool:
    """Whether more pairs are unlikely to change the points. `pairs` is sorted by ratio."""
    if len(pairs) < _FEWEST_PAIRS or len(pairs) % 2 == 0:
        return False
    middle = len(pairs) // 2
    lower, median, higher = (pair.ratio for pair in pairs[middle - 1 : middle + 2])
    if any(1 / _NEAR_EDGE < median / edge < _NEAR_EDGE for edge in (bands.full, bands.half)):
        return len(pairs) >= _PAIRS_NEAR_AN_EDGE
    spent = sum(pair.solver_seconds for pair in pairs)
    steady = higher <= _STEADY * lower
    return steady or len(pairs) >= _PAIRS_WHEN_UNSTEADY or spent > _ENOUGH_CPU_SECONDS
