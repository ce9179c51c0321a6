"""What verifying a problem finds. The site stores it as JSON, so a new field needs a default."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import TypeAdapter

from judge.core.errors import Flaw


@dataclass(frozen=True)
class ProblemWarning(Flaw):
    """Worth the author's attention, but no reason to refuse the problem."""


@dataclass(frozen=True)
class CaseCost:
    """What the right solvers that were tried needed for one case."""

    task: str
    case: str
    runs: int
    fewest_nodes: int
    most_nodes: int
    seconds: float
    """The slowest run, estimated from its steps."""
    finished: bool
    """Otherwise the slowest run was stopped at the limit."""
    limit_seconds: float


@dataclass(frozen=True)
class SampleScore:
    name: str
    score: float
    max_score: float
    as_expected: bool


@dataclass(frozen=True)
class Verification:
    flaws: tuple[Flaw, ...] = ()
    warnings: tuple[Flaw, ...] = ()
    costs: tuple[CaseCost, ...] = ()
    power: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """For each task, how many times its probes catch each near miss."""
    samples: tuple[SampleScore, ...] = ()
    packages: tuple[str, ...] = ()
    """`name==version` for each package that was installed."""

    def to_json(self) -> str:
        return TypeAdapter(Verification).dump_json(self, ensure_ascii=True).decode()

    @staticmethod
    def from_json(text: str | bytes) -> "Verification":
        return TypeAdapter(Verification).validate_json(text)


@dataclass(frozen=True)
class Power:
    task: str
    catches: Mapping[str, int]


Finding = Flaw | CaseCost | Power | SampleScore
"""Each check yields these as it goes, so that one cut short still tells what it found."""
