"""A class run: checks all that staff supplied, and only then grades everyone."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from judge.classroom.download import open_download
from judge.classroom.file_names import file_stems
from judge.classroom.folder import ResultsFolder
from judge.classroom.grading import Graded, NotGraded, RunSettings
from judge.classroom.overrides import load_overrides
from judge.classroom.students import ClassList, Layout, LayoutError, Student
from judge.classroom.workers import grade_all
from judge.core.errors import Flaw, ProblemError
from judge.core.messages import Message
from judge.problems.model import Problem
from judge.sandbox.choose import open_sandbox


@dataclass(frozen=True)
class Request:
    """The arguments of `judge grade`."""

    problem: Problem
    path: Path
    out: Path
    jobs: int = 1
    sandbox_name: str = "auto"
    seed: int | None = None
    layout: Layout | None = None
    gradebook: Path | None = None
    column: str = ""
    scale: bool = True
    encoding: str | None = None


@dataclass(frozen=True)
class ClassResult:
    settings: RunSettings
    outcomes: Sequence[Graded | NotGraded]
    """In the order of the class list."""

    @cached_property
    def graded(self) -> list[Graded]:
        return [outcome for outcome in self.outcomes if isinstance(outcome, Graded)]

    @cached_property
    def not_graded(self) -> list[NotGraded]:
        return [outcome for outcome in self.outcomes if isinstance(outcome, NotGraded)]

    @property
    def max_score(self) -> float:
        by_hand = sum(self.settings.overrides.items.values())
        return round(self.settings.problem.max_score + by_hand, 2)


def read_class_list(request: Request) -> ClassList:
    source, out = request.path.resolve(), request.out.resolve()
    if out.is_relative_to(source) and out.parent != source:
        raise ProblemError([Flaw(str(request.out), None, Message("classroom.out_among_students"))])
    functions = [task.entry for task in request.problem.tasks]
    try:
        with open_download(request.path, request.out, request.encoding) as download:
            found = download.students(request.layout, functions)
        if not found.students:
            raise LayoutError(Message("downloads.no_submissions"))
    except LayoutError as error:
        raise ProblemError([Flaw(str(request.path), None, error.message)]) from None
    return found


def prepare(request: Request, students: Sequence[Student]) -> RunSettings:
    folder = ResultsFolder(request.out)
    overrides = load_overrides(folder.overrides, request.problem, students, request.encoding)
    # Chosen once, so that the whole class gets one kind of sandbox, or one clear refusal.
    with open_sandbox(request.sandbox_name) as sandbox:
        sandbox_name = sandbox.name
        problem = replace(request.problem, packages=sandbox.install(request.problem.packages))
    folder.remove_partial_files()
    return RunSettings(
        problem=problem,
        source=request.path,
        encoding=request.encoding,
        folder=folder,
        sandbox=sandbox_name,
        seed=folder.seed(request.seed),
        overrides=overrides,
        stems=file_stems(student.name for student in students),
    )


def grade_students(
    settings: RunSettings, students: Sequence[Student], jobs: int, advance: Callable[[], None]
) -> ClassResult:
    outcomes: dict[str, Graded | NotGraded] = {}
    # Teammates come last, when the result that they share is stored.
    for are_teammates in (False, True):
        batch = [student for student in students if bool(student.graded_as) is are_teammates]
        with closing(grade_all(settings, batch, jobs)) as grading:
            for outcome in grading:
                student, first = outcome.student, outcomes.get(outcome.student.graded_as)
                outcomes[student.name] = outcome
                if isinstance(outcome, NotGraded):
                    settings.folder.withdraw(settings.stems[student.name])
                elif isinstance(first, Graded):
                    outcomes[student.name] = replace(outcome, reused=first.reused)
                advance()
    return ClassResult(settings, [outcomes[student.name] for student in students])
