"""The one way from a submission to a result."""

from concurrent.futures import Future
from dataclasses import replace

from judge.core.errors import SubmissionError
from judge.core.locales import ENGLISH, using_locale
from judge.core.messages import Message
from judge.core.terms import CaseVerdict, Language
from judge.files.source_text import source_text
from judge.grading.alongside import alongside
from judge.grading.author_code import with_sandbox
from judge.grading.budget import Budget
from judge.grading.hints import fit_hints
from judge.grading.pytest_grading import PytestGrading
from judge.grading.result import CaseResult, Result, Source, TaskResult
from judge.grading.schedule import run_tasks
from judge.grading.scoring import total
from judge.grading.source_advice import CallGraph, with_source_advice
from judge.grading.step_grading import StepGrading
from judge.grading.task_grading import Grading, Progress, TaskGrading, unloaded
from judge.intake.course_files import with_course_code
from judge.intake.submission import Submission
from judge.problems.model import STEP_CASE, Problem, Task
from judge.sandbox.inside.cells import in_order, notebook_of
from judge.sandbox.protocol import Crash, Sandbox

__all__ = ["Progress", "grade", "ungradable"]


@using_locale(ENGLISH)  # So that a result is the same whoever asked for it.
def grade(
    problem: Problem,
    submission: Submission,
    sandbox: Sandbox,
    seed: int = 0,
    progress: Progress | None = None,
) -> Result:
    """Whatever the solver does ends in a Result.

    JudgeError means that the judge failed, and ProblemError that the problem's author did.
    """
    submission = with_course_code(
        submission, problem.course, problem.course_files, problem.starter_files
    )
    names = sorted(submission.files, key=in_order)
    sources = tuple(Source(name, source_text(submission.files[name])) for name in names)
    if submission.language not in problem.languages:
        accepted = list(map(str, problem.languages))
        message = Message("grading.other_language", accepted=accepted, given=submission.language)
        refused = ungradable(problem, SubmissionError(message), sandbox.name, seed)
        return _with_submission(refused, submission, sources)
    problem = with_sandbox(problem, sandbox)
    memory_mb = max(task.limits.memory_mb for task in problem.tasks)
    call_graph = CallGraph(sources)
    if problem.course:
        call_graph.add_course_code(problem)
    if problem.packages and (submission.language is Language.PYTHON or problem.has_adapter):
        if progress:
            progress(Message("packages.installing", names=list(problem.packages)))
        submission = replace(submission, packages=sandbox.install(problem.packages))
    with alongside() as start, sandbox.open(submission, memory_mb) as session:
        budget = Budget(problem)
        grading = Grading(
            problem,
            submission.language,
            call_graph,
            sandbox,
            session,
            budget,
            seed,
            progress,
            submission.files,
        )
        work = [_work_on(task, grading) for task in problem.tasks]
        audits: dict[object, Future[TaskResult]] = {}

        def audit_now(done: object) -> None:
            # Other sorts of task have little to work out, and may need the author's sandbox for it.
            if isinstance(done, TaskGrading):
                audits[done] = start(done.result)

        run_tasks(work, budget, audit_now)
        results = {each: audit.result() for each, audit in audits.items()}
    tasks = [
        replace(results.get(each) or each.result(), course_fault=each.session.course_fault)
        for each in work
    ]
    has_notebook = any(map(notebook_of, submission.files))
    tasks = [fit_hints(t, submission.language, problem.has_adapter, has_notebook) for t in tasks]
    tasks = with_source_advice(tasks, call_graph)
    return _with_submission(_result(problem, tasks, sandbox.name, seed), submission, sources)


def _work_on(task: Task, grading: Grading) -> TaskGrading | StepGrading | PytestGrading:
    if task.tests:
        return PytestGrading(grading, task, task.tests)
    return StepGrading(grading, task, task.step) if task.step else TaskGrading(grading, task)


def ungradable(
    problem: Problem, error: SubmissionError, sandbox_name: str, seed: int = 0
) -> Result:
    """The result of files that the intake could not take as a program."""
    message = error.message
    outcome = CaseResult("", CaseVerdict.LOAD_ERROR, message=message, crash=Crash(message))
    tasks = []
    for task in problem.tasks:
        cases = tuple(replace(outcome, name=case.name, hidden=case.hidden) for case in task.cases)
        if file := task.tests:
            cases = tuple(
                replace(outcome, name=file.shown_name(case), hidden=case.hidden)
                for case in file.cases
            )
        tasks.append(unloaded(task, cases or (replace(outcome, name=STEP_CASE),)))
    result = _result(problem, tasks, sandbox_name, seed)
    return replace(result, unreadable=(message,) if error.unread else ())


def _ambiguities(result: Result) -> list[Message]:
    """Where two files define a task's function or a program, a person must say which counts."""
    codes = ("crash.ambiguous", "crash.several_programs")
    crashes = (case.crash for task in result.tasks for case in task.cases if case.crash)
    return list(dict.fromkeys(c.message for c in crashes if c.message.code in codes))


def _with_submission(result: Result, submission: Submission, sources: tuple[Source, ...]) -> Result:
    return replace(
        result,
        language=submission.language,
        sources=sources,
        notes=submission.notes,
        packages=submission.packages,
        unreadable=(*submission.unread, *_ambiguities(result)),
    )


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
        adapted=problem.has_adapter,
    )
