"""Gathers the evidence for the audit by running the solver on the probes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from judge.audit.evidence import Observation
from judge.core.instance import Instance
from judge.core.probes import Probe
from judge.core.runs import Status
from judge.core.terms import Goal
from judge.grading.calls import COSTLY, call_for, observation_of
from judge.problems.model import Limits, Task
from judge.sandbox.protocol import Run, Session, Watch

# A solver that makes the same search on this many repeats, and never another, is not random.
_IDLE_REPEATS = 3
# A search makes its first try on the smallest probe in well under a millisecond.
_FIRST_TRY_SECONDS = 0.2


def run_probes(
    session: Session, task: Task, probes: Sequence[Probe], *, slow_failures: int
) -> list[Observation]:
    """Stops after `slow_failures` runs that pass a limit, since each takes long."""
    observations = []
    for run, observation in probe_runs(session, task, probes, probe_seconds(task)):
        observations.append(observation)
        slow_failures -= run.status in COSTLY
        if not slow_failures or run.status is Status.LOAD_ERROR:
            break
    return observations


def stuck_on_smallest(session: Session, task: Task, probes: Sequence[Probe]) -> Observation | None:
    """A short run that shows the solver to neither return nor make a try; None if it does one."""
    for run, observation in probe_runs(session, task, probes[:1], _FIRST_TRY_SECONDS):
        if run.status is Status.TIME_LIMIT and not run.tries:
            return observation
    return None


def probe_seconds(task: Task) -> float:
    """A tight limit is meant for the cases: a slow search must still be able to show its rules."""
    return max(task.limits.cpu_seconds, Limits.cpu_seconds)


def probe_runs(
    session: Session,
    task: Task,
    probes: Sequence[Probe],
    seconds: float,
    *,
    watch: Callable[[Instance], Watch] | None = None,
) -> Iterator[tuple[Run, Observation]]:
    """Without the repeats that show nothing new, and up to the first failure on an extra probe."""
    first: dict[Instance, object] = {}
    idle, is_random = 0, False
    for probe in probes:
        if probe.random_seed and idle >= _IDLE_REPEATS and not is_random:
            continue
        call = call_for(task, probe.instance, seconds, probe.max_events)
        sought = watch(probe.instance) if watch else None
        call = replace(call, cut_off=True, domains=not watch, random_seed=probe.random_seed)
        run = session.run(replace(call, watch=sought))
        search = run.events, run.watched, run.answer
        if first.setdefault(probe.instance, search) == search and probe.random_seed:
            idle += 1
            continue
        is_random |= bool(probe.random_seed)
        if probe.extra and run.status is Status.RETURNED and task.goal is not Goal.ONE:
            run = replace(run, status=Status.CUT_OFF)  # Its solutions are too many to list.
        observation = replace(
            observation_of(run, task, probe.instance), random_seed=probe.random_seed
        )
        if run.status is Status.RETURNED and len(run.events) < min(run.tries, probe.max_events):
            observation = replace(observation, traced_elsewhere=True)
        wrong = observation.answer and observation.answer.mistake
        if probe.extra and (wrong or run.status.failed):
            return
        yield run, observation
