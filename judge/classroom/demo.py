"""Grades the bundled samples on all cores."""

from collections import deque
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from functools import cache, cached_property, partial
from pathlib import PurePosixPath
from typing import NamedTuple, NoReturn

from judge.classroom.pages import IndexRow
from judge.classroom.processes import side_by_side
from judge.core.errors import JudgeError
from judge.core.messages import Message
from judge.grading.grader import grade
from judge.grading.samples import sample_submission
from judge.problems.loading import load_problem
from judge.problems.model import Sample
from judge.reports.html import render_report
from judge.sandbox.choose import open_sandbox
from judge.sandbox.protocol import Sandbox
from judge.sandbox.toolchains import NoToolchain

_loaded = cache(load_problem)


class Bundled(NamedTuple):
    problem: str
    sample: Sample

    @property
    def name(self) -> str:
        return PurePosixPath(self.sample.path).name


class Outcome(NamedTuple):
    job: Bundled
    row: IndexRow | None = None
    """None if this machine cannot compile the sample."""
    report: str = ""


def samples_of(problems: Sequence[str]) -> list[Bundled]:
    return [Bundled(name, sample) for name in problems for sample in _loaded(name).samples]


def grade_samples(
    samples: Sequence[Bundled], sandbox_name: str, seed: int, jobs: int
) -> Generator[Outcome, None, None]:
    """In the order given. Close it to stop the workers."""
    new_grader = partial(_SampleGrader, sandbox_name, seed)
    unshown, done = deque(samples), list[Outcome]()
    with closing(side_by_side(new_grader, deque(samples), jobs, _lost)) as outcomes:
        for outcome in outcomes:
            done.append(outcome)
            while unshown and (found := [each for each in done if each.job == unshown[0]]):
                unshown.popleft()
                yield found[0]


def _lost(_sample: Bundled, cause: Message) -> NoReturn:
    raise JudgeError(cause)


class _SampleGrader:
    def __init__(self, sandbox_name: str, seed: int) -> None:
        self._sandbox_name, self._seed = sandbox_name, seed
        self._stack = ExitStack()

    @cached_property
    def _sandbox(self) -> Sandbox:
        return self._stack.enter_context(open_sandbox(self._sandbox_name))

    def grade(self, job: Bundled) -> Outcome:
        problem = _loaded(job.problem)
        try:
            result = grade(
                problem, sample_submission(problem, job.sample), self._sandbox, self._seed
            )
        except NoToolchain:
            return Outcome(job)
        link = f"{problem.name}-{job.name.replace('.', '-')}.html"
        row = IndexRow(job.name, job.sample.description, link, result)
        return Outcome(job, row, render_report(result, student=job.name))

    def close(self) -> None:
        self._stack.close()
