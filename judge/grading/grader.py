"""The one way from a submission to a result."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from judge.audit.evidence import Attempt
from judge.audit.findings import RuleFinding
from judge.audit.probes import probes
from judge.audit.verdicts import audit
from judge.core.errors import SubmissionError
from judge.core.messages import Message
from judge.core.terms import CaseVerdict, Language, RuleVerdict
from judge.files.source_text import source_text
from judge.grading.cases import run_cases
from judge.grading.habits import Habits
from judge.grading.model import model_program
from judge.grading.probing import run_probes
from judge.grading.result import CaseResult, Result, Source, Speed, TaskResult
from judge.grading.scoring import score_task, total
from judge.grading.timing import time_solver
from judge.grading.watching import watch_probes
from judge.intake.submission import Submission
from judge.problems.instances import Instance
from judge.problems.model import Problem, Task
from judge.problems.timed import timed_instances
from judge.sandbox.protocol import Crash, Sandbox, Session

Progress = Callable[[str], None]

# Rows kept in a 32-bit mask overflow unseen on a larger board, and the trace would be blamed.
_MASK_BITS = 30


def grade(
    problem: Problem,
    submission: Submission,
    sandbox: Sandbox,
    seed: int = 0,
    progress: Progress | None = None,
) -> Result:
    """Whatever the solver does ends in a Result.

    JudgeError means that the judge failed, and ProblemError that a case is too hard to mark.
    """
    sources = tuple(Source(name, source_text(data)) for name, data in submission.files.items())
    if submission.language not in problem.languages:
        accepted = list(map(str, problem.languages))
        message = Message("grading.other_language", accepted=accepted, given=submission.language)
        refused = ungradable(problem, SubmissionError(message), sandbox.name, seed)
        return _with_submission(refused, submission, sources)
    memory_mb = max(task.limits.memory_mb for task in problem.tasks)
    habits = Habits(sources)
    with sandbox.open(submission, memory_mb) as session:
        sitting = _Sitting(problem, submission.language, habits, sandbox, session, seed, progress)
        tasks = [sitting.grade(task) for task in problem.tasks]
    if any(task.score < task.max_score for task in tasks):
        entries = [task.entry for task in tasks]
        tasks = [
            replace(task, advice=(*task.advice, *habits.advice(task.entry, task.rules, entries)))
            for task in tasks
        ]
    return _with_submission(_result(problem, tasks, sandbox.name, seed), submission, sources)


def ungradable(
    problem: Problem, error: SubmissionError, sandbox_name: str, seed: int = 0
) -> Result:
    """The result of files that the intake could not take as a program."""
    message = error.message
    outcome = CaseResult("", CaseVerdict.LOAD_ERROR, message=message, crash=Crash(message))
    tasks = [
        _unloaded(task, tuple(replace(outcome, name=c.name, hidden=c.hidden) for c in task.cases))
        for task in problem.tasks
    ]
    result = _result(problem, tasks, sandbox_name, seed)
    return replace(result, unreadable=(message,) if error.unread else ())


def _with_submission(result: Result, submission: Submission, sources: tuple[Source, ...]) -> Result:
    return replace(
        result,
        language=submission.language,
        sources=sources,
        notes=submission.notes,
        unreadable=submission.unread,
    )


@dataclass(frozen=True)
class _Sitting:
    """One submission in its sandbox."""

    problem: Problem
    language: Language
    habits: Habits
    sandbox: Sandbox
    session: Session
    seed: int
    progress: Progress | None

    def grade(self, task: Task) -> TaskResult:
        self.announce(task, "running the cases")
        cases = run_cases(self.session, task, self.seed)
        if all(case.verdict is CaseVerdict.LOAD_ERROR for case in cases):
            return _unloaded(task, cases)
        if not task.requires and not task.speed:
            return score_task(task, cases, {}, None)
        self.announce(task, "running the probes")
        attempts = self.probe(task, cases)
        watched = any(attempt.watched for attempt in attempts)
        speed = None
        if task.speed and _all_right(cases, attempts):
            self.announce(task, "timing against the reference")
            speed, timed = self.time(task)
            # A stopped run earns nothing, and how far its trace goes depends on the clock.
            attempts += [] if watched or speed.stopped else timed
        self.announce(task, "auditing the search")
        findings = audit(task, attempts, self.seed, self.habits.file_of(task.entry))
        speed = speed and replace(speed, doubt=speed.doubt or findings.doubt)
        scored = score_task(task, cases, findings.rules, speed)
        return replace(scored, watched=watched, replay=findings.replay, advice=findings.advice)

    def probe(self, task: Task, cases: tuple[CaseResult, ...]) -> list[Attempt]:
        chosen = probes(self.problem.kind, task.goal, task.requires, self.seed)
        if self.language is not Language.PYTHON:
            chosen = tuple(p for p in chosen if not p.extra or len(p.instance.values) <= _MASK_BITS)
        verdicts = {case.verdict for case in cases}
        answers = bool(verdicts & {CaseVerdict.ACCEPTED, CaseVerdict.WRONG_ANSWER})
        traced = any(case.nodes for case in cases)
        if answers and not traced and self.language is Language.PYTHON:
            self.announce(task, "watching the search, which has no trace line")
            timed = self.timed_instances(task) if task.speed else ()
            if attempts := watch_probes(self.session, task, chosen, timed):
                return attempts
        return run_probes(self.session, task, chosen, patience=3 if answers and traced else 1)

    def time(self, task: Task) -> tuple[Speed, list[Attempt]]:
        instances = self.timed_instances(task)
        reference = self.sandbox.resident(model_program())
        return time_solver(self.session, reference, task, task.speed[self.language], instances)

    def timed_instances(self, task: Task) -> tuple[Instance, ...]:
        return timed_instances(self.problem.kind, task.requires, self.seed)

    def announce(self, task: Task, step: str) -> None:
        if self.progress:
            self.progress(f"{task.name}: {step}")


def _all_right(cases: tuple[CaseResult, ...], attempts: list[Attempt]) -> bool:
    return all(case.verdict is CaseVerdict.ACCEPTED for case in cases) and not any(
        attempt.marking and attempt.marking.mistake for attempt in attempts
    )


def _unloaded(task: Task, cases: tuple[CaseResult, ...]) -> TaskResult:
    """Loading sees no input, so its error may be told even where every case is hidden."""
    message = f"`{task.entry}` could not be run. {cases[0].message}"
    finding = RuleFinding(RuleVerdict.UNPROVEN, 0, 0, message, cases[0].hint)
    return score_task(task, cases, dict.fromkeys(task.requires, finding), None)


def _result(problem: Problem, tasks: list[TaskResult], sandbox_name: str, seed: int) -> Result:
    return Result(
        problem=problem.name,
        seed=seed,
        sandbox=sandbox_name,
        score=total(tasks),
        max_score=problem.max_score,
        tasks=tuple(tasks),
        title=problem.title,
        kind=problem.kind,
        language=problem.languages[0],
    )
