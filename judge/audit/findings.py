"""What the audit concludes. These are stored in results, so a new field needs a default."""

from collections.abc import Mapping
from dataclasses import dataclass

from judge.core.instance import Instance
from judge.core.messages import NO_MESSAGE, Message
from judge.core.model import Solution, Try
from judge.core.terms import Rule, RuleVerdict


@dataclass(frozen=True)
class Table:
    header: tuple[Message, ...]
    rows: tuple[tuple[Message, ...], ...]
    chosen: int | None = None
    """The row of what the solver did."""
    better: tuple[int, ...] = ()
    """The rows of what the rule asks for."""


@dataclass(frozen=True)
class Counterexample:
    """A state of the search in which a rule was broken."""

    instance: Instance | None
    """None for a timed instance, which stays secret: then only the table shows."""
    path: tuple[Try, ...] = ()
    step: Try | None = None
    """The try that broke the rule; None where the fault is a branch left untried."""
    domains: tuple[tuple[int, ...], ...] = ()
    """The values left to each variable before that try."""
    marked: tuple[int, ...] = ()
    """The variables that decide it, such as the better choice or the emptied domain."""
    solution: Solution | None = None
    """A solution in the branch that was given up."""
    table: Table | None = None
    reading: Message = NO_MESSAGE
    """How the domains and counts were worked out, in a sentence."""
    reproduce: str = ""
    """A few lines of Python that show the step on the student's machine."""
    file: str = ""
    line: int | None = None
    chosen: int | None = None
    """In place of `step`, where a function chose a variable but no value."""


@dataclass(frozen=True)
class Diagnosis:
    """A known near miss that explains every trace."""

    name: str
    """Stable, for counting across a class."""
    message: Message


@dataclass(frozen=True)
class RuleFinding:
    verdict: RuleVerdict
    chances: int
    violations: int
    message: Message
    """What happened."""
    hint: Message = NO_MESSAGE
    """What to change."""
    diagnosis: Diagnosis | None = None
    counterexample: Counterexample | None = None


@dataclass(frozen=True)
class ReplayStep:
    variable: int
    value: int
    depth: int
    """How many earlier tries stay on the path beneath this one."""
    domains: tuple[int, ...]
    """The values left to each variable after this try, as bit masks."""
    conflicts: tuple[int, ...] = ()
    """The variables on the path that this try clashes with."""
    broken: tuple[Rule, ...] = ()
    line: int | None = None


@dataclass(frozen=True)
class Replay:
    """The start of the student's search on one probe."""

    instance: Instance
    steps: tuple[ReplayStep, ...]
    complete: bool
    start: tuple[int, ...] = ()
    """The values left to each variable before the first try, where givens take some away."""


@dataclass(frozen=True)
class Advice:
    """Something worth telling the student that costs no points by itself."""

    name: str
    message: Message
    hint: Message = NO_MESSAGE
    file: str = ""
    line: int | None = None


@dataclass(frozen=True)
class Findings:
    rules: Mapping[Rule, RuleFinding]
    """One for each required rule."""
    speed_withheld: Message = NO_MESSAGE
    """Why the timed runs cannot be taken as the work of a real search; empty if they can."""
    replay: Replay | None = None
    advice: tuple[Advice, ...] = ()
