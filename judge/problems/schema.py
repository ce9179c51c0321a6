"""The shape of problem.yaml. Descriptions here appear in the JSON Schema for editors."""

from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field, SkipValidation, create_model

from judge.core.locales import ENGLISH, locales
from judge.core.terms import CaseVerdict, Goal, Language, Rule, RuleVerdict, Step
from judge.files.documents import fold
from judge.kinds import KINDS
from judge.kinds.cases import CaseFile, Section, ShortName
from judge.kinds.kind import Kind
from judge.problems.model import Limits

MAX_TASKS = 20
MAX_CASES = 200
MAX_PACKAGES = 50

_SPELLINGS = {"ac_3": "ac3", "colouring": "coloring", "colours": "colors", "c++": "cpp"}


def spelt(word: Any) -> Any:
    """A keyword as people type it: `MRV`, `AC-3`, `forward checking`, `colours`."""
    return _SPELLINGS.get(fold(word), fold(word)) if isinstance(word, str) else word


def _listed(value: Any) -> Any:
    return [word.strip() for word in value.split(",")] if isinstance(value, str) else value


def _listed_packages(value: Any) -> Any:
    """The comma in `numpy>=1.26,<3` ends no package, though in brackets YAML splits there too."""
    items = _listed(value) if value else []
    if not isinstance(items, list):
        return items
    joined: list[Any] = []
    for item in items:
        if joined and isinstance(joined[-1], str) and str(item).startswith(tuple("<>=!~")):
            joined[-1] += f",{item}"
        else:
            joined.append(item)
    return joined


_Word = BeforeValidator(spelt)
_Rule = Annotated[Rule, _Word]
if TYPE_CHECKING:
    _Locale = str
else:
    _Locale = Annotated[Literal[locales()], _Word]
_Language = Annotated[Language, _Word]
_FileName = Annotated[str, Field(min_length=1, max_length=200)]
_Weight = Annotated[float, Field(ge=0, le=10_000)]


class LimitsFile(Section):
    cpu_seconds: Annotated[float, Field(ge=0.01, le=60)] = Limits.cpu_seconds
    memory_mb: Annotated[int, Field(ge=32, le=4096)] = Limits.memory_mb


class BandsFile(Section):
    full: Annotated[float, Field(gt=0, le=1000)]
    """Up to this many times the reference's CPU time earns all the speed points."""
    half: Annotated[float, Field(gt=0, le=1000)]
    """Up to this many times earns half."""


class SpeedFile(BandsFile):
    go: BandsFile | None = None
    """Other bands for Go."""
    cpp: BandsFile | None = None
    """Other bands for C++."""
    java: BandsFile | None = None
    """Other bands for Java."""


class TaskFile(Section):
    name: ShortName
    entry: Annotated[str, Field(min_length=1, max_length=80)] | None = None
    """The student's function. Defaults to the task's name."""
    description: Annotated[str, Field(max_length=20_000)] = ""
    """Markdown for the statement."""
    description_in: dict[_Locale, Annotated[str, Field(max_length=20_000)]] = {}
    """The description in other languages, such as `{zh: ...}`."""
    step: Annotated[Step, _Word] | None = None
    """Check one function of a search, on states that the judge makes. It then has no cases."""
    goal: Annotated[Goal, _Word] = Goal.ONE
    points: Annotated[float, Field(ge=0, le=10_000)]
    requires: Annotated[list[_Rule], BeforeValidator(_listed)] = []
    """The rules that the search must be seen to keep."""
    # The loader checks list items one by one, so that a flaw in one hides none in the others.
    cases: SkipValidation[list[CaseFile] | None] = None
    tests: _FileName | None = None
    """A pytest file, in place of `entry` and `cases`. Each test is a case."""
    limits: LimitsFile = LimitsFile()
    """For each case."""
    speed: SpeedFile | None = None
    """Leave out for no timing."""
    weights: dict[Annotated[str, _Word], _Weight] = {}
    """Shares of the points, for `answers` (default 4), each rule (1) and `speed` (1).

    In a step task, `answers` has a tenth of the points by default.
    """


class ExpectedFile(Section):
    task: ShortName
    answers: Annotated[CaseVerdict, _Word] | None = None
    """`accepted` for every case, or a verdict that at least one case gets."""
    rules: dict[_Rule, Annotated[RuleVerdict, _Word]] = {}


class SampleFile(Section):
    path: Annotated[str, Field(min_length=1, max_length=200)]
    """A solver's file or folder."""
    description: Annotated[str, Field(max_length=1000)] = ""
    full_marks: bool = False
    expect: list[ExpectedFile] = []


class ProblemFile(Section):
    """A problem for judge."""

    format: Annotated[Literal[1], BeforeValidator(lambda value: 1 if value == "1" else value)] = 1
    title: Annotated[str, Field(min_length=1, max_length=200)]
    title_in: dict[_Locale, Annotated[str, Field(min_length=1, max_length=200)]] = {}
    """The title in other languages, such as `{zh: ...}`."""
    kind: Annotated[str, _Word]
    languages: Annotated[list[_Language], BeforeValidator(_listed), Field(min_length=1)] | None = (
        None
    )
    """The languages accepted. By default, all in which this kind can be solved."""
    files: Annotated[list[_FileName], BeforeValidator(_listed), Field(max_length=50)] = []
    """The names of the files that students hand in, under which the adapter finds them."""
    tasks: SkipValidation[Annotated[list[TaskFile], Field(min_length=1, max_length=MAX_TASKS)]]
    samples: SkipValidation[Annotated[list[SampleFile], Field(max_length=MAX_TASKS)]] = []
    """Solvers with the verdicts that they should get."""
    locale: _Locale = ENGLISH
    """The language of feedback, unless the reader chooses another."""
    total_seconds: Annotated[float, Field(ge=1, le=3600)] | None = None
    """The time that one whole grading may take. By default it is derived from the tasks."""
    packages: Annotated[
        list[Annotated[str, Field(max_length=200)]],
        BeforeValidator(_listed_packages),
        Field(max_length=MAX_PACKAGES),
    ] = []
    """What a Python solver may import, such as `numpy` or `networkx>=3`. Only wheels are used."""


@cache
def task_file(kind: Kind | None) -> type[TaskFile]:
    """With the keys that this kind adds."""
    if kind is None or kind.task_file is Section:
        return TaskFile
    return type("TaskFile", (TaskFile, kind.task_file), {})


def json_schema() -> dict[str, Any]:
    """For editors. It offers the keys of every kind; the loader knows which belong together."""
    kinds = KINDS.values()
    case = create_model("CaseFile", __base__=tuple(kind.case_file for kind in kinds))
    options = dict.fromkeys(kind.task_file for kind in kinds if kind.task_file is not Section)
    cases = Annotated[list[case], Field(min_length=1, max_length=MAX_CASES)]  # type: ignore[valid-type]
    bases: tuple[type[Section], ...] = (TaskFile, *options)
    task = create_model("TaskFile", __base__=bases, cases=(cases | None, None))
    tasks = Annotated[list[task], Field(min_length=1, max_length=MAX_TASKS)]  # type: ignore[valid-type]
    kind = Annotated[str, Field(json_schema_extra={"enum": list(KINDS)})]
    whole = create_model(
        "ProblemFile", __base__=ProblemFile, __doc__=ProblemFile.__doc__, tasks=tasks, kind=kind
    )
    return whole.model_json_schema()
