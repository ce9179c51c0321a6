"""The work on a pytest task: one call for each test, and the result of them."""

from dataclasses import replace
from pathlib import PurePosixPath

from judge.core.messages import Message
from judge.core.signature import Signature
from judge.core.terms import CaseVerdict
from judge.grading.budget import SolverSession
from judge.grading.result import CaseResult, NotRun, TaskResult
from judge.grading.scoring import score_task
from judge.grading.task_grading import Grading, why_time_ran_out
from judge.problems.model import Task
from judge.problems.pytest_file import PytestCase, PytestFile
from judge.sandbox.inside.records import PYTEST_ENTRY
from judge.sandbox.protocol import Call, Crash, Run

_SIGNATURE = Signature.python("name", "text", "test")


class PytestGrading:
    def __init__(self, grading: Grading, task: Task, file: PytestFile) -> None:
        self._grading, self._task, self._file = grading, task, file
        self._name = PurePosixPath(file.path).name
        self.session = SolverSession(grading.session, grading.budget)
        self._results: list[CaseResult] = []

    @property
    def finished(self) -> bool:
        return len(self._results) == len(self._file.cases)

    @property
    def case_limits_seconds(self) -> float:
        return (len(self._file.cases) - len(self._results)) * self._task.limits.cpu_seconds

    @property
    def is_at_last_step(self) -> bool:
        return False

    def may_fit(self, seconds: float) -> bool:
        return True

    def step(self) -> None:
        task, case = self._task, self._file.cases[len(self._results)]
        if self._grading.progress:
            self._grading.progress(Message("grading.progress_cases", task=task.name))
        arguments = [self._name, self._file.text_for(case), case.name]
        limits = task.limits
        call = Call(PYTEST_ENTRY, _SIGNATURE, arguments, limits.cpu_seconds, limits.memory_mb)
        self._results.append(self._judge(self.session.run(call), case))
        if self._results[0].verdict is CaseVerdict.LOAD_ERROR:
            self._results *= len(self._file.cases)

    def result(self) -> TaskResult:
        budget, waiting = self._grading.budget, self._file.cases[len(self._results) :]
        skipped = CaseResult("", CaseVerdict.SKIPPED, message=Message("grading.case_not_run"))
        results = self._results + [skipped] * len(waiting)
        cases = tuple(
            replace(result, name=self._file.shown_name(case), hidden=case.hidden)
            for case, result in zip(self._file.cases, results, strict=True)
        )
        not_run = None
        if waiting:
            why = why_time_ran_out(budget, self._grading.language)
            not_run = NotRun(
                tuple(map(self._file.shown_name, waiting)), False, False, *why, budget.interrupted
            )
        scored = score_task(self._task, cases, {}, None, not_run)
        return replace(scored, interrupted=bool(waiting) and budget.interrupted)

    def _judge(self, run: Run, case: PytestCase) -> CaseResult:
        result = CaseResult("", CaseVerdict.ACCEPTED, round(run.cpu_seconds, 6), output=run.output)
        if run.answer is True:
            return result
        verdict = CaseVerdict(run.status) if run.crash else CaseVerdict.WRONG_ANSWER
        crash = run.crash or run.bad_output or self._failure(run.answer, case)
        return replace(result, verdict=verdict, message=crash.message, hint=crash.hint, crash=crash)

    def _failure(self, answer: object, case: PytestCase) -> Crash:
        """The student's code shares the test's process, so the answer may be anything."""
        lines = self._file.text_for(case).split("\n")
        match answer:
            case [int(line), str(summary), str(whole)] if 0 < line <= len(lines):
                message = Message("pytest.failed", test=case.name, said=summary)
                hint = Message("pytest.failed_hint", file=self._name)
                return Crash(message, hint, detail=f"{lines[line - 1].strip()}\n\n{whole}")
        return Crash(Message("crash.unknown"))
