"""A class run: checks all that staff supplied, and only then marks everyone."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from judge.classroom.download import open_download
from judge.classroom.folder import Folder
from judge.classroom.marking import Failed, Job, Marked
from judge.classroom.overrides import load_overrides
from judge.classroom.students import Layout, Roll, call_roll, file_stems
from judge.classroom.workers import mark_all
from judge.core.errors import Flaw, ProblemError
from judge.problems.model import Problem
from judge.sandbox.choose import open_sandbox


@dataclass(frozen=True)
class ClassResult:
    job: Job
    outcomes: Sequence[Marked | Failed]
    """In the order of the roll."""

    @cached_property
    def marked(self) -> list[Marked]:
        return [outcome for outcome in self.outcomes if isinstance(outcome, Marked)]

    @cached_property
    def failed(self) -> list[Failed]:
        return [outcome for outcome in self.outcomes if isinstance(outcome, Failed)]

    @property
    def max_score(self) -> float:
        return round(self.job.problem.max_score + sum(self.job.overrides.items.values()), 2)


def read_roll(source: Path, out: Path, layout: Layout | None) -> Roll:
    if out.resolve().is_relative_to(source.resolve()) and out.resolve().parent != source.resolve():
        message = "The results cannot go among the submissions."
        raise ProblemError([Flaw(str(out), None, message, "Give another folder with --out.")])
    with open_download(source, out) as download:
        roll = call_roll(download.places, layout)
    if not roll.students:
        remedy = "It should hold one file, folder or zip for each student."
        raise ProblemError([Flaw(str(source), None, "There are no submissions here.", remedy)])
    return roll


def plan(
    problem: Problem,
    source: Path,
    out: Path,
    roll: Roll,
    sandbox_name: str,
    seed: int | None,
    encoding: str | None = None,
) -> Job:
    folder = Folder(out)
    overrides = load_overrides(folder.overrides, problem, roll.students, encoding)
    # Settled once, so that the whole class gets one kind of sandbox, or one clear refusal.
    with open_sandbox(sandbox_name) as sandbox:
        sandbox_name = sandbox.name
    stems = file_stems(student.name for student in roll.students)
    return Job(problem, source, folder, sandbox_name, folder.seed(seed), overrides, stems)


def mark_class(job: Job, roll: Roll, jobs: int, advance: Callable[[], None]) -> ClassResult:
    outcomes = {}
    with closing(mark_all(job, roll.students, jobs)) as marking:
        for outcome in marking:
            outcomes[outcome.student.name] = outcome
            if isinstance(outcome, Failed):
                job.folder.withdraw(job.stems[outcome.student.name])
            advance()
    return ClassResult(job, [outcomes[student.name] for student in roll.students])
