"""The shape of problem.yaml. Descriptions here appear in the JSON Schema for editors."""

from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    SkipValidation,
    Tag,
)

from judge.core.terms import CaseVerdict, Goal, Kind, Language, Rule, RuleVerdict
from judge.problems.documents import fold
from judge.problems.model import Limits

MAX_TASKS = 20
MAX_CASES = 200
MAX_QUEENS = 100

_SPELLINGS = {"ac_3": "ac3", "colouring": "coloring", "colours": "colors", "c++": "cpp"}


def spelt(word: Any) -> Any:
    """A keyword as people type it: `MRV`, `AC-3`, `forward checking`, `colours`."""
    return _SPELLINGS.get(fold(word), fold(word)) if isinstance(word, str) else word


def _listed(value: Any) -> Any:
    return [word.strip() for word in value.split(",")] if isinstance(value, str) else value


_Word = BeforeValidator(spelt)
_Name = Annotated[str, Field(min_length=1, max_length=80, pattern=r"^[^\x00-\x1f]*$")]
_Rule = Annotated[Rule, _Word]
_Language = Annotated[Language, _Word]
_Colors = Annotated[
    Annotated[int, Field(ge=1, le=100), Tag("[count]")]
    | Annotated[list[_Name], Field(min_length=1, max_length=100), Tag("[names]")],
    Discriminator(lambda value: "[names]" if isinstance(value, list) else "[count]"),
]
_Size = Annotated[int, Field(ge=1, le=MAX_QUEENS)]
_Weight = Annotated[float, Field(ge=0, le=10_000)]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        str_strip_whitespace=True,
        use_attribute_docstrings=True,
        coerce_numbers_to_str=True,
    )


class RandomMapFile(Section):
    regions: Annotated[int, Field(ge=8, le=300)]
    solvable: bool = True
    """An unsolvable planar map needs at most 3 colours."""


class RandomBoardFile(Section):
    smallest: _Size
    largest: _Size


class CaseFile(Section):
    name: _Name | None = None
    """Defaults to the map's name or the board's size."""
    map: Annotated[str, Field(min_length=1, max_length=200)] | None = None
    """A bundled map (australia, guangzhou, shunde), or a .yaml, .json or .col file."""
    random_map: RandomMapFile | None = None
    """A planar map drawn from the seed."""
    colors: _Colors | None = None
    """How many colours, or their names."""
    n: _Size | None = None
    """The size of the board."""
    random_n: RandomBoardFile | None = None
    """A size drawn from the seed."""
    hidden: bool = False
    """Students see the verdict, but no input or output."""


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


class TaskFile(Section):
    name: _Name
    entry: Annotated[str, Field(min_length=1, max_length=80)] | None = None
    """The student's function. Defaults to the task's name."""
    description: Annotated[str, Field(max_length=20_000)] = ""
    """Markdown for the statement."""
    goal: Annotated[Goal, _Word] = Goal.ONE
    points: Annotated[float, Field(ge=0, le=10_000)]
    requires: Annotated[list[_Rule], BeforeValidator(_listed)] = []
    """The rules that the search must be seen to keep."""
    # The loader checks list items one by one, so that a flaw in one hides none in the others.
    cases: SkipValidation[Annotated[list[CaseFile], Field(min_length=1, max_length=MAX_CASES)]]
    limits: LimitsFile = LimitsFile()
    """For each case."""
    speed: SpeedFile | None = None
    """Leave out for no timing."""
    weights: dict[Annotated[str, _Word], _Weight] = {}
    """Shares of the points, for `answers` (default 4), each rule (1) and `speed` (1)."""


class ExpectedFile(Section):
    task: _Name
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
    kind: Annotated[Kind, _Word]
    languages: Annotated[list[_Language], BeforeValidator(_listed), Field(min_length=1)] = list(
        Language
    )
    """The languages accepted."""
    tasks: SkipValidation[Annotated[list[TaskFile], Field(min_length=1, max_length=MAX_TASKS)]]
    samples: SkipValidation[Annotated[list[SampleFile], Field(max_length=MAX_TASKS)]] = []
    """Solvers with the verdicts that they should get."""
    total_seconds: Annotated[float, Field(ge=1, le=3600)] | None = None
    """The time that one whole grading may take. By default it is derived from the tasks."""
