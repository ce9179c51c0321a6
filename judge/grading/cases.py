"""Runs a task's cases and gives each its verdict."""

from dataclasses import replace

from judge.core.terms import CaseVerdict
from judge.grading.calls import call_for, marking_of
from judge.grading.result import CaseResult
from judge.problems.expected import reference_nodes
from judge.problems.instances import Instance
from judge.problems.model import Case, Task
from judge.sandbox.protocol import Run, Session, Status

# A run may go on to this multiple of its limit; one that ends in between is measured again.
_BORDERLINE = 1.5
_MEASUREMENTS = 3
# A solver that runs out of time on this many of the smallest cases is not run on the rest.
_HOPELESS = 2


def run_cases(session: Session, task: Task, seed: int) -> tuple[CaseResult, ...]:
    instances = {case.name: case.instance(seed) for case in task.cases}
    results: dict[str, CaseResult] = {}
    for case in sorted(task.cases, key=lambda case: len(instances[case.name].variables)):
        instance = instances[case.name]
        outcome = _foregone(list(results.values())) or _judge(session, task, case, instance)
        results[case.name] = replace(outcome, name=case.name, hidden=case.hidden, instance=instance)
    return tuple(results[case.name] for case in task.cases)


def _foregone(earlier: list[CaseResult]) -> CaseResult | None:
    """The outcome of any further case, where the earlier ones decide it."""
    if earlier and earlier[0].verdict is CaseVerdict.LOAD_ERROR:
        return earlier[0]
    first = [result.verdict for result in earlier[:_HOPELESS]]
    if first == [CaseVerdict.TIME_LIMIT] * _HOPELESS:
        message = f"Not run, because the {_HOPELESS} smallest cases ran out of time."
        return CaseResult("", CaseVerdict.SKIPPED, message=message)
    return None


def _judge(session: Session, task: Task, case: Case, instance: Instance) -> CaseResult:
    run = _measure(session, task, instance)
    result = CaseResult(
        case.name,
        CaseVerdict.ACCEPTED,
        round(run.cpu_seconds, 6),
        output=run.output,
        nodes=run.tries or None,
        reference_nodes=reference_nodes(instance, task.goal, task.requires),
    )
    limit = task.limits.cpu_seconds
    if run.cpu_seconds > limit and run.status in (Status.RETURNED, Status.TIME_LIMIT):
        message = f"Your solver needed more than the {limit:g} s of CPU time that a case may take."
        hint = "Look for a loop that never ends, or for work that the search repeats."
        crash = run.crash and replace(run.crash, message=message, hint=hint)
        verdict = CaseVerdict.TIME_LIMIT
        return replace(result, verdict=verdict, message=message, hint=hint, crash=crash)
    marking = marking_of(run, task, instance)
    if marking is None:
        message, hint = (run.crash.message, run.crash.hint) if run.crash else ("", "")
        verdict = CaseVerdict(run.status)
        return replace(result, verdict=verdict, message=message, hint=hint, crash=run.crash)
    return replace(
        result,
        verdict=CaseVerdict.WRONG_ANSWER if marking.mistake else CaseVerdict.ACCEPTED,
        message=marking.message,
        hint=marking.hint,
        shown=marking.shown,
        missed=marking.missed,
        marked=marking.marked,
    )


def _measure(session: Session, task: Task, instance: Instance) -> Run:
    limit = task.limits.cpu_seconds
    call = call_for(task, instance, limit * _BORDERLINE)
    best = session.run(call)
    for _ in range(_MEASUREMENTS - 1):
        if best.status is not Status.RETURNED or best.cpu_seconds <= limit:
            break
        again = session.run(call)
        if again.status is Status.RETURNED and again.cpu_seconds < best.cpu_seconds:
            best = again
    return best
