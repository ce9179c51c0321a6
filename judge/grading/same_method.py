"""Whether a Python solver's time was made by the search that the audit saw.

A trace line leaves no doubt of that on a secret instance. But a watched solver is timed unwatched,
and a solver that knows the timed instance can work out its trace while it is imported. So the lines
that it runs are counted, and compared with where its time goes at full speed, and with those that
it runs on an instance which it cannot know. How it tells the runs apart does not matter.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from judge.audit.evidence import Observation
from judge.core.instance import Instance
from judge.core.messages import NO_MESSAGE, Message
from judge.core.runs import Status
from judge.grading.calls import call_for
from judge.grading.probing import probe_seconds
from judge.problems.model import Task
from judge.sandbox.protocol import Place, Run, Session

_TIMED_LINES, _UNFORESEEN_LINES = 600_000, 60_000
_MOST_SLOWDOWN = 40
"""Counting makes the plainest of lines about half so many times slower."""
_CALL_SECONDS = 1e-4
_ENOUGH_SAMPLES, _MOST_ROUNDS = 60, 4
_SAMPLES_NOT_MISSED = 12
"""Where so many are due, chance does not explain that there is none."""
_STRAY_SAMPLES, _STRAY_SHARE = 3, 0.1
"""Some lines, such as a report of progress, run only now and then."""


def unwatched_runs_differ(
    session: Session,
    task: Task,
    watched: Sequence[Observation],
    timed: Sequence[Instance],
    seconds: float,
) -> Message:
    """Why the timed runs, which took `seconds`, seem not to be the `watched` ones."""
    runs = [_count(session, task, instance, _TIMED_LINES) for instance in timed]
    counted = sum((Counter(run.profile) for run in runs), Counter[Place]())
    whole = all(run.status is Status.RETURNED for run in runs)
    samples = _sample(session, task, timed)
    least_seconds = sum(run.cpu_seconds for run in runs) / _MOST_SLOWDOWN
    if (
        len(watched) < len(timed)
        or _misses_moves(counted, watched)
        or (whole and _runs_other_lines(samples, counted))
        or _skips_functions(samples, counted, least_seconds / max(seconds, _CALL_SECONDS))
    ):
        return Message("grading.unwatched_differs", call=timed[0].words["trace_line"])
    return NO_MESSAGE


def foreseen_runs_differ(
    session: Session, task: Task, timed: Sequence[Instance], unforeseen: Sequence[Instance]
) -> Message:
    """Why the timed runs seem not to search as the solver does where it cannot know the input."""
    runs = (_count(session, task, instance, _UNFORESEEN_LINES) for instance in unforeseen)
    if searching := next((run for run in runs if run.status is Status.CUT_OFF), None):
        unused = Counter(searching.profile)
        # The start of a run nearly always settles it.
        for most in (_UNFORESEEN_LINES, _TIMED_LINES):
            for instance in timed:
                for place in _count(session, task, instance, most).profile:
                    del unused[place]
            if unused.total() < _UNFORESEEN_LINES / 2:
                return NO_MESSAGE
    return Message("grading.foreseen_differs")


def _count(session: Session, task: Task, instance: Instance, most: int) -> Run:
    return session.run(replace(call_for(task, instance, probe_seconds(task)), count_lines=most))


def _sample(session: Session, task: Task, timed: Sequence[Instance]) -> Counter[Place]:
    samples = Counter[Place]()
    calls = [replace(call_for(task, each, probe_seconds(task)), sample=True) for each in timed]
    for _ in range(_MOST_ROUNDS):
        for call in calls:
            samples.update(session.run(call).profile)
        if _at_lines(samples).total() >= _ENOUGH_SAMPLES:
            break
    return samples


def _at_lines(samples: Counter[Place]) -> Counter[Place]:
    return Counter({place: times for place, times in samples.items() if place.line})


def _misses_moves(counted: Counter[Place], watched: Sequence[Observation]) -> bool:
    """The lines at which the watcher saw the search move do not run without it."""
    lines = {event.line for each in watched for event in each.events}
    return bool(lines) and lines.isdisjoint(place.line for place in counted)


def _runs_other_lines(samples: Counter[Place], counted: Counter[Place]) -> bool:
    at_lines = _at_lines(samples)
    stray = sum(times for place, times in at_lines.items() if place not in counted)
    return stray >= max(_STRAY_SAMPLES, _STRAY_SHARE * at_lines.total())


def _skips_functions(samples: Counter[Place], counted: Counter[Place], least_share: float) -> bool:
    """`least_share` of the time at full speed is needed for all the counted lines."""
    unseen = sum(times for place, times in counted.items() if place._replace(line=0) not in samples)
    share = least_share * unseen / max(counted.total(), 1)
    return least_share > 1 or share * _at_lines(samples).total() >= _SAMPLES_NOT_MISSED
