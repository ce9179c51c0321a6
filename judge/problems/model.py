"""A problem, checked and ready to grade against."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from judge.core.errors import Flaw
from judge.core.instance import Instance
from judge.core.locales import ENGLISH
from judge.core.signature import Parameter, Signature
from judge.core.terms import CaseVerdict, Goal, Language, Rule, RuleVerdict, Step
from judge.kinds.cases import CaseSource
from judge.kinds.kind import Kind
from judge.problems.pytest_file import PytestFile
from judge.sandbox.protocol import CourseCode

# With the rules, these name the parts of a task that earn points.
ANSWERS = "answers"
SPEED = "speed"

STEP_CASE = "states"
"""The name under which a result tells how the calls of a step task went."""

# In a problem's folder.
ADAPTER = "adapter.py"
SUPPORT = "support"
STARTER = "starter/"


@dataclass(frozen=True)
class Case:
    name: str
    source: CaseSource
    hidden: bool = False
    line: int | None = None
    """Where problem.yaml defines it."""

    def instance(self, seed: int) -> Instance:
        return self.source.draw(f"{seed}/{self.name}")


@dataclass(frozen=True)
class Limits:
    cpu_seconds: float = 2.0
    memory_mb: int = 256


@dataclass(frozen=True)
class Bands:
    """Multiples of the reference's CPU time that earn all, and half, of the speed points."""

    full: float
    half: float


@dataclass(frozen=True)
class Task:
    name: str
    kind: Kind
    """The problem's kind, with this task's options."""
    entry: str
    goal: Goal
    points: float
    requires: tuple[Rule, ...]
    cases: tuple[Case, ...]
    limits: Limits
    speed: Mapping[Language, Bands]
    """Empty where the task is not timed."""
    weights: Mapping[str, float]
    """The share of `answers`, of each required rule and, if timed, of `speed`."""
    description: str = ""
    line: int | None = None
    step: Step | None = None
    """The one function of a search that it checks. Such a task has no cases."""
    tests: PytestFile | None = None
    """Its tests take the place of `entry` and `cases`."""

    @property
    def case_count(self) -> int:
        return len(self.tests.cases if self.tests else self.cases)

    @property
    def hidden_count(self) -> int:
        return sum(case.hidden for case in (self.tests.cases if self.tests else self.cases))

    @property
    def has_public_part(self) -> bool:
        """Students can check their work on it. Only hidden tests have nothing to stand in."""
        return not self.tests or self.hidden_count < self.case_count

    @property
    def signature(self) -> Signature:
        whole = self.kind.signature(self.goal)
        if self.step is None:
            return whole
        names = [*(parameter.name for parameter in whole.parameters), "assignment"]
        remaining = Parameter("remaining", in_place=self.step is Step.INFER)
        variable = () if self.step is Step.SELECT_VARIABLE else (Parameter("variable"),)
        return Signature((*map(Parameter, names), remaining, *variable), exact_types=True)

    @property
    def points_by_part(self) -> dict[str, float]:
        """The points shared out by weight, in hundredths that add up exactly."""
        running = list(accumulate(self.weights.values(), initial=0.0))
        edges = [round(100 * self.points * (weight / running[-1])) for weight in running]
        shares = [(high - low) / 100 for low, high in pairwise(edges)]
        return dict(zip(self.weights, shares, strict=True))


@dataclass(frozen=True)
class Expected:
    """What a sample should get on one task; whatever is left out is not compared."""

    answers: CaseVerdict | None = None
    """`accepted` for every case, or a verdict that at least one case gets."""
    rules: Mapping[Rule, RuleVerdict] = field(default_factory=dict)


@dataclass(frozen=True)
class Sample:
    path: str
    """A file or folder among the problem's files."""
    description: str = ""
    full_marks: bool = False
    tasks: Mapping[str, Expected] = field(default_factory=dict)
    line: int | None = None


@dataclass(frozen=True)
class Problem:
    name: str
    title: str
    kind: str
    tasks: tuple[Task, ...]
    languages: tuple[Language, ...]
    samples: tuple[Sample, ...]
    files: Mapping[str, bytes] = field(repr=False)
    """The whole folder by relative POSIX path: enough to load the problem again anywhere."""
    total_seconds: float | None = None
    """The budget of one whole grading; None for the default that `grading.budget` derives."""
    warnings: tuple[Flaw, ...] = ()
    """What was guessed or left out in reading the files. `judge verify` shows it."""
    packages: tuple[str, ...] = ()
    """What the sandbox installs for Python, such as `networkx>=3`."""
    locale: str = field(default=ENGLISH, kw_only=True)
    """The language of feedback for a reader who has chosen none."""
    course: CourseCode = field(default=CourseCode(), repr=False, kw_only=True)
    """The adapter, the support files, and the names that `files:` asks for."""

    @property
    def has_adapter(self) -> bool:
        return self.course.adapter is not None

    @property
    def course_files(self) -> dict[str, bytes]:
        """Those that run beside a student's code, by their paths in the problem. None is secret."""
        tests = [task.tests for task in self.tasks if task.tests]
        return {file.path: file.public_text().encode() for file in tests} | {
            path: data
            for path, data in self.files.items()
            if path == ADAPTER or path.startswith(f"{SUPPORT}/")
        }

    @property
    def starter_files(self) -> dict[str, bytes]:
        """The author's own, by their paths in the folder `starter`."""
        paths = (path for path in self.files if path.startswith(STARTER))
        return {path.removeprefix(STARTER): self.files[path] for path in paths}

    @property
    def given_contents(self) -> list[bytes]:
        """For the intake, which knows a generated starter by its stubs, but not the author's."""
        return [*self.starter_files.values(), *self.course_files.values()]

    @property
    def max_score(self) -> float:
        return round(sum(task.points for task in self.tasks), 2)

    @property
    def digest(self) -> str:
        return files_digest(self.files)


def files_digest(files: Mapping[str, bytes]) -> str:
    """A SHA-256 that changes with any name or content."""
    digest = hashlib.sha256()
    for name, data in sorted(files.items()):
        digest.update(f"{name!a}:{len(data)}:".encode() + data)
    return digest.hexdigest()
