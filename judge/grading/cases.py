"""Runs a task's cases and gives each its verdict."""

from dataclasses import dataclass, replace

from judge.core.instance import Instance
from judge.core.messages import NO_MESSAGE, Message
from judge.core.runs import Status
from judge.core.terms import CaseVerdict
from judge.grading.calls import answer_of, call_for
from judge.grading.result import CaseResult
from judge.kinds.expected import reference_nodes
from judge.problems.model import Task
from judge.sandbox.protocol import Run, Session

# A run may go on to this multiple of its limit; one that ends in between is measured again.
_MARGIN = 1.5
_MEASUREMENTS = 3
# A solver that runs out of time on this many of the smallest cases is not run on the rest.
_TIMEOUTS_BEFORE_SKIPPING = 2
# Right searches differ by their tie-breaks, so only this multiple of the reference's tries is many.
_MANY_TRIES = 100


@dataclass
class CaseHistory:
    """What the cases of all tasks have shown so far."""

    returned: bool = False
    passed_margin: bool = False

    @property
    def loops_endlessly(self) -> bool:
        """As far as we know. Such a solver is not near its limit, so it needs no margin."""
        return self.passed_margin and not self.returned


class Cases:
    """One task's cases, which are run one at a time, the smallest first."""

    def __init__(self, session: Session, task: Task, seed: int, history: CaseHistory) -> None:
        self._session, self._task, self._history = session, task, history
        self._instances = {case.name: case.instance(seed) for case in task.cases}
        self.waiting = sorted(self._instances, key=lambda n: len(self._instances[n].variables))
        """The names of those that have no verdict yet."""
        self._results: dict[str, CaseResult] = {}

    @property
    def failed_to_load(self) -> bool:
        return self._verdicts == {CaseVerdict.LOAD_ERROR}

    @property
    def any_answered(self) -> bool:
        return bool(self._verdicts & {CaseVerdict.ACCEPTED, CaseVerdict.WRONG_ANSWER})

    @property
    def any_failed(self) -> bool:
        return bool(self._verdicts - {CaseVerdict.ACCEPTED})

    @property
    def _verdicts(self) -> set[CaseVerdict]:
        return {result.verdict for result in self._results.values()}

    def run_next(self) -> None:
        name = self.waiting[0]
        instance = self._instances[name]
        self._results[name] = _judge(self._measure(instance), self._task, instance)
        del self.waiting[0]
        if decided := _outcome_of_the_rest(list(self._results.values())):
            self._results |= dict.fromkeys(self.waiting, decided)
            self.waiting.clear()

    def results(self) -> tuple[CaseResult, ...]:
        """In the problem's order. Those still waiting are skipped for lack of time."""
        not_run = CaseResult("", CaseVerdict.SKIPPED, message=Message("grading.case_not_run"))
        return tuple(
            replace(
                self._results.get(case.name, not_run),
                name=case.name,
                hidden=case.hidden,
                instance=self._instances[case.name],
            )
            for case in self._task.cases
        )

    def _measure(self, instance: Instance) -> Run:
        limit, history = self._task.limits.cpu_seconds, self._history
        call = call_for(self._task, instance, limit * (1 if history.loops_endlessly else _MARGIN))
        best = self._session.run(call)
        history.returned |= best.status is Status.RETURNED
        history.passed_margin |= best.status is Status.TIME_LIMIT
        for _ in range(_MEASUREMENTS - 1):
            if best.status is not Status.RETURNED or best.cpu_seconds <= limit:
                break
            again = self._session.run(call)
            if again.status is Status.RETURNED and again.cpu_seconds < best.cpu_seconds:
                best = again
        return best


def _outcome_of_the_rest(earlier: list[CaseResult]) -> CaseResult | None:
    """The outcome of every further case, where the earlier ones decide it."""
    if earlier[0].verdict is CaseVerdict.LOAD_ERROR:
        return earlier[0]
    if [case.verdict for case in earlier] == [CaseVerdict.TIME_LIMIT] * _TIMEOUTS_BEFORE_SKIPPING:
        message = Message("grading.case_skipped", count=_TIMEOUTS_BEFORE_SKIPPING)
        return CaseResult("", CaseVerdict.SKIPPED, message=message)
    return None


def _judge(run: Run, task: Task, instance: Instance) -> CaseResult:
    result = CaseResult(
        "",
        CaseVerdict.ACCEPTED,
        round(run.cpu_seconds, 6),
        output=run.output,
        call=run.program_input,
        nodes=run.tries or None,
        reference_nodes=reference_nodes(instance, task.goal, task.requires),
    )
    limit = task.limits.cpu_seconds
    is_late = run.cpu_seconds > limit and run.status in (Status.RETURNED, Status.TIME_LIMIT)
    if is_late and not (run.crash and run.crash.in_course_code):
        message = Message("grading.over_time_limit", limit=limit)
        hint = _time_limit_hint(run, result.reference_nodes)
        crash = run.crash and replace(run.crash, message=message, hint=hint)
        verdict = CaseVerdict.TIME_LIMIT
        return replace(result, verdict=verdict, message=message, hint=hint, crash=crash)
    checked = answer_of(run, task, instance)
    if checked is None:
        message, hint = (run.crash.message, run.crash.hint) if run.crash else (NO_MESSAGE,) * 2
        verdict = CaseVerdict(run.status)
        return replace(result, verdict=verdict, message=message, hint=hint, crash=run.crash)
    return replace(
        result,
        verdict=CaseVerdict.WRONG_ANSWER if checked.mistake else CaseVerdict.ACCEPTED,
        message=checked.message,
        hint=checked.hint,
        shown=checked.shown,
        missed=checked.missed,
        marked=checked.marked,
    )


def _time_limit_hint(run: Run, reference_tries: int | None) -> Message:
    """Says where the time went, as far as the count of tries shows it."""
    ending = "finished" if run.status is Status.RETURNED else "stopped"
    if not run.tries or not reference_tries:
        return Message(f"grading.time_hint_{ending}")
    size = "many" if run.tries > _MANY_TRIES * reference_tries else "few"
    return Message(f"grading.time_hint_{ending}_{size}", tries=run.tries, reference=reference_tries)
