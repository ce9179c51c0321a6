"""Times a solver against the reference, in interleaved pairs of runs."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from judge.audit.evidence import Attempt
from judge.errors import JudgeError
from judge.grading.calls import attempt_of, call_for, marking_of
from judge.grading.model import model_call
from judge.grading.result import Speed
from judge.problems.instances import Instance
from judge.problems.model import Bands, Task
from judge.sandbox.protocol import Run, Session, Status

_FEWEST_PAIRS = 2
_STEADY_PAIRS = 4
_MOST_PAIRS = 7
# Two measurements of the same code within this factor count as agreeing.
_STEADY = 1.1
# A ratio within this factor of a band's edge could be on the wrong side of it by noise.
_NEAR_EDGE = 1.35
# A first round is stopped at this multiple of the slower band's edge.
_HOPELESS = 1.5
_MAX_EVENTS = 300_000
_REFERENCE_CPU_SECONDS = 30.0
_LONGEST_CPU_SECONDS = 30.0


@dataclass
class _Side:
    """The runs of one program, by instance. Noise only adds time, so the quickest counts."""

    best: dict[int, Run] = field(default_factory=dict)
    rounds: list[float] = field(default_factory=list)

    def record(self, index: int, run: Run) -> None:
        if index == 0:
            self.rounds.append(0.0)
        self.rounds[-1] += run.cpu_seconds
        if index not in self.best or run.cpu_seconds < self.best[index].cpu_seconds:
            self.best[index] = run

    @property
    def cpu_seconds(self) -> float:
        return sum(run.cpu_seconds for run in self.best.values())

    @property
    def nodes(self) -> int | None:
        return sum(run.tries for run in self.best.values()) or None

    @property
    def steady(self) -> bool:
        return sorted(self.rounds)[1] <= _STEADY * self.cpu_seconds


def time_solver(
    session: Session, reference: Session, task: Task, bands: Bands, instances: Sequence[Instance]
) -> tuple[Speed, list[Attempt]]:
    """The speed, and the runs that it rests on, for the audit."""
    solver, model = _Side(), _Side()
    stopped, doubt = False, ""
    while not (stopped or doubt or _settled(solver, model, bands)):
        for index, instance in enumerate(instances):
            model.record(index, _run_reference(reference, task, instance))
        allowance = _LONGEST_CPU_SECONDS
        if not solver.rounds:
            allowance = min(allowance, model.cpu_seconds * bands.half * _HOPELESS)
        for index, instance in enumerate(instances):
            run = session.run(call_for(task, instance, max(allowance, 0.05), _MAX_EVENTS))
            allowance -= run.cpu_seconds
            solver.record(index, run)
            stopped = run.status is Status.TIME_LIMIT
            doubt = _doubt(run, task, instance, bands.half * model.cpu_seconds - solver.cpu_seconds)
            if stopped or doubt:
                break
    speed = Speed(
        ratio=round(solver.cpu_seconds / model.cpu_seconds, 2),
        cpu_seconds=round(solver.cpu_seconds, 6),
        reference_cpu_seconds=round(model.cpu_seconds, 6),
        full=bands.full,
        half=bands.half,
        pairs=len(model.rounds),
        stopped=stopped,
        nodes=solver.nodes,
        reference_nodes=model.nodes,
        doubt=doubt,
        failed=bool(doubt),
    )
    attempts = [attempt_of(run, task, instances[i], timed=True) for i, run in solver.best.items()]
    return speed, attempts


def _run_reference(reference: Session, task: Task, instance: Instance) -> Run:
    call = call_for(task, instance, _REFERENCE_CPU_SECONDS, _MAX_EVENTS)
    run = reference.run(model_call(call, task))
    if run.status is not Status.RETURNED or run.cpu_seconds <= 0:
        cause = run.crash.message if run.crash else "It took no measurable time."
        raise JudgeError(f"The reference failed in the sandbox. {cause} Run `judge doctor`.")
    return run


def _doubt(run: Run, task: Task, instance: Instance, spare_seconds: float) -> str:
    """Why this run forfeits the speed points. The instance is secret, so nothing is quoted."""
    marking = marking_of(run, task, instance)
    if marking:
        wrong = f"Your answer on a timed instance ({instance.describe()}) was wrong."
        return wrong if marking.mistake else ""
    if run.status is Status.TIME_LIMIT and spare_seconds < 0:
        return ""
    ending = str(run.status).replace("_", " ")
    return f"Your run on a timed instance ({instance.describe()}) did not finish: {ending}."


def _settled(solver: _Side, model: _Side, bands: Bands) -> bool:
    pairs = len(model.rounds)
    if pairs == 0:
        return False
    ratio = solver.cpu_seconds / model.cpu_seconds
    if any(1 / _NEAR_EDGE < ratio / edge < _NEAR_EDGE for edge in (bands.full, bands.half)):
        return pairs >= _MOST_PAIRS
    return pairs >= _STEADY_PAIRS or (pairs >= _FEWEST_PAIRS and solver.steady and model.steady)
