"""Lets a problem run its author's code, in a sandbox that no submission ever enters."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from judge.core.signature import Signature
from judge.core.terms import Language
from judge.kinds.author_code import AuthorCall, AuthorRun
from judge.problems.model import Problem, Task
from judge.sandbox.protocol import Call, Program, Sandbox


def with_sandbox(problem: Problem, sandbox: Sandbox) -> Problem:
    """The problem, ready to draw cases and probes for as long as `sandbox` is open."""
    return with_runner(problem, lambda: sandbox)


def with_runner(problem: Problem, sandbox: Callable[[], Sandbox]) -> Problem:
    """The same, with a sandbox that is asked for only when there is code to run."""

    def ready(task: Task) -> Task:
        kind = task.kind.with_runner(partial(_run, sandbox))
        cases = tuple(replace(case, source=kind.drawable(case.source)) for case in task.cases)
        return replace(task, kind=kind, cases=cases)

    return replace(problem, tasks=tuple(map(ready, problem.tasks)))


def _run(sandbox: Callable[[], Sandbox], call: AuthorCall) -> AuthorRun:
    run = (
        sandbox()
        .resident(Program(Language.PYTHON, call.files))
        .run(
            Call(
                call.entry,
                Signature(()),
                call.arguments,
                call.cpu_seconds,
                call.memory_mb,
                random_seed=call.random_seed,
            )
        )
    )
    if run.crash is None:
        return AuthorRun(run.status, run.answer)
    places = [(frame.file, frame.line) for frame in run.crash.frames]
    return AuthorRun(run.status, failure=run.crash.message, places=places)
