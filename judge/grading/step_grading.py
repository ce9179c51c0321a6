"""The work on a step task: one call of its function for each state, and the result of them."""

from dataclasses import replace
from functools import cached_property

from judge.audit.findings import RuleFinding
from judge.audit.steps.returns import Reply
from judge.audit.steps.selection import FEWEST_STATES, step_states
from judge.audit.steps.states import StepState
from judge.audit.steps.verdicts import judge_replies, reproduction, unchecked
from judge.core.messages import Message
from judge.core.runs import Status
from judge.core.terms import CaseVerdict, Language, RuleVerdict, Step
from judge.grading.budget import SolverSession
from judge.grading.result import CaseResult, NotRun, TaskResult
from judge.grading.scoring import score_task
from judge.grading.task_grading import Grading, unloaded, why_time_ran_out
from judge.problems.model import STEP_CASE, Task
from judge.sandbox.protocol import Call, Crash, Run


class StepGrading:
    """All the calls together are the task's one case. The first that fails ends it."""

    def __init__(self, grading: Grading, task: Task, step: Step) -> None:
        self._grading, self._task, self._step = grading, task, step
        self.session = SolverSession(grading.session, grading.budget)
        self._runs: list[Run] = []
        self._failure: CaseResult | None = None
        if grading.language is not Language.PYTHON and not grading.problem.has_adapter:
            crash = Crash(Message("steps.python_only"), Message("steps.python_only_hint"))
            self._failure = _crashed(CaseVerdict.LOAD_ERROR, crash)

    @property
    def finished(self) -> bool:
        return self._failure is not None or len(self._runs) == len(self._states)

    @property
    def case_limits_seconds(self) -> float:
        return 0.0 if self.finished else self._task.limits.cpu_seconds

    @property
    def is_at_last_step(self) -> bool:
        return False

    def may_fit(self, seconds: float) -> bool:
        """The calls prove nothing until all are made, and none costs less than the cheapest."""
        left = FEWEST_STATES - len(self._runs)
        return not self._runs or self.session.least_call_seconds * left <= seconds

    def step(self) -> None:
        task, given = self._task, self._states[len(self._runs)]
        if self._grading.progress and not self._runs:
            self._grading.progress(Message("steps.progress", task=task.name, entry=task.entry))
        arguments = [*task.kind.arguments(given.instance), *given.arguments().values()]
        limits = task.limits
        run = self.session.run(
            Call(task.entry, task.signature, arguments, limits.cpu_seconds, limits.memory_mb)
        )
        self._runs.append(run)
        if run.bad_output:
            wrong = replace(_crashed(CaseVerdict.WRONG_ANSWER, run.bad_output), crash=None)
            self._failure = self._on(given, wrong)
        elif crash := run.crash:
            if run.status is Status.TIME_LIMIT and not crash.in_course_code:
                crash = replace(crash, hint=Message("steps.too_slow_hint"))
            self._failure = self._on(given, _crashed(CaseVerdict(run.status), crash))

    def result(self) -> TaskResult:
        task = self._task
        if self._failure and self._failure.verdict is CaseVerdict.LOAD_ERROR:
            return unloaded(task, (self._failure,))
        if self._failure:
            return score_task(task, (self._failure,), unchecked(task.requires), None)
        if not self.finished:
            return self._unfinished()
        replies = [
            Reply(given, run.answer, run.changed.get("remaining"))
            for given, run in zip(self._states, self._runs, strict=True)
        ]
        findings = judge_replies(self._step, task.requires, replies, task.entry, self._file)
        seconds = round(self.session.usage.cpu_seconds, 6)
        case = CaseResult(STEP_CASE, CaseVerdict.ACCEPTED, seconds)
        if wrong := findings.wrong:
            case = replace(
                self._on(wrong.given, case),
                verdict=CaseVerdict.WRONG_ANSWER,
                message=wrong.message,
                hint=wrong.hint,
            )
        return score_task(task, (case,), findings.rules, None)

    @cached_property
    def _states(self) -> tuple[StepState, ...]:
        task = self._task
        return step_states(task.kind, self._step, task.requires, self._grading.seed)

    @property
    def _file(self) -> str:
        return self._grading.call_graph.file_of(self._task.entry)

    def _on(self, given: StepState, case: CaseResult) -> CaseResult:
        """The case, with the input and the output of the call on this state."""
        return replace(
            case,
            instance=given.instance,
            call=reproduction(given, self._task.entry, self._file),
            output=self._runs[self._states.index(given)].output,
        )

    def _unfinished(self) -> TaskResult:
        task, budget = self._task, self._grading.budget
        message, hint = why_time_ran_out(budget, self._grading.language)
        not_run = NotRun((STEP_CASE,), True, False, message, hint, budget.interrupted)
        case = CaseResult(STEP_CASE, CaseVerdict.SKIPPED, message=Message("grading.case_not_run"))
        finding = RuleFinding(RuleVerdict.UNPROVEN, 0, 0, Message("grading.rule_not_run"))
        scored = score_task(task, (case,), dict.fromkeys(task.requires, finding), None, not_run)
        return replace(scored, interrupted=budget.interrupted)


def _crashed(verdict: CaseVerdict, crash: Crash) -> CaseResult:
    return CaseResult(STEP_CASE, verdict, message=crash.message, hint=crash.hint, crash=crash)
