"""What the grader asks of a sandbox, and what it gets back."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from judge.core.errors import JudgeError
from judge.core.messages import NO_MESSAGE, Message
from judge.core.runs import Event, Label, Status
from judge.core.signature import Signature
from judge.core.terms import Language


@dataclass(frozen=True)
class CourseCode:
    """The instructor's files that run together with a student's. False if there are none."""

    adapter: bytes | None = None
    """Python that defines each entry, in place of the student's code."""
    support: Mapping[str, bytes] = field(default_factory=dict)
    """Put beside the student's files."""
    names: Mapping[str, str] = field(default_factory=dict)
    """For each file name that the assignment asks for, the path of the student's file, or ""."""
    has_tests: bool = False
    """Some calls will be of `inside.records.PYTEST_ENTRY`."""

    def __bool__(self) -> bool:
        return self.adapter is not None or bool(self.support or self.names or self.has_tests)


@dataclass(frozen=True)
class Program:
    language: Language
    files: Mapping[str, bytes] = field(repr=False)
    """Source as it was saved, by relative POSIX path."""
    packages: tuple[str, ...] = field(default=(), kw_only=True)
    """What its Python may import, such as `networkx>=3`. The sandbox installs them if need be."""
    course: CourseCode = field(default=CourseCode(), repr=False, kw_only=True)
    trusted: tuple[str, ...] = field(default=(), kw_only=True)
    """Python packages among `files` that are the judge's own, and so are imported once for all
    calls. Never a student's or an author's: it would run in the supervisor, and see every input."""


@dataclass(frozen=True)
class Watch:
    """What the watcher looks for. It reports variables and values as indexes into these."""

    variables: Sequence[Label]
    values: Sequence[Label]
    """Every value of every domain, once."""
    givens: Mapping[int, int] = field(default_factory=dict)
    """What is assigned before the search starts, by index. These are no moves."""
    domains: Sequence[Sequence[int]] = ()
    """Each variable's values, by index, where they are not the same for all."""
    only: Mapping[str, Sequence[str]] | None = None
    """The readings that are still of use, by checkpoint, as earlier reports named them."""


@dataclass(frozen=True)
class Call:
    """One call of a solver's function, in a process of its own."""

    entry: str
    signature: Signature
    arguments: Sequence[Any]
    """Plain data, one for each parameter. A Python solver gets a copy with the same types."""
    cpu_seconds: float
    memory_mb: int
    max_events: int = 0
    """How many tries to record; later ones are only counted."""
    cut_off: bool = False
    """End the run once `max_events` tries are recorded."""
    domains: bool = False
    """Record what a Python solver passes to `trace` as `domains=`. Too slow for a timed run."""
    watch: Watch | None = None
    """Observe a Python solver that has no trace line."""
    count_lines: int = 0
    """Count how often a Python solver runs each of its lines, and end the run after so many."""
    sample: bool = False
    """Note where a Python solver is, some thousand times a second."""
    random_seed: int = 0
    """For Python's `random`, where the solver gives it none."""
    deadline: float = float("inf")
    """The `time.monotonic()` at which to give up with `Starved`, however little it has used."""


@dataclass(frozen=True)
class Frame:
    file: str
    line: int
    function: str = ""


class Place(NamedTuple):
    file: str
    function: int
    """Its first line."""
    line: int
    """0 for anywhere in the function, or in one that it called."""


@dataclass(frozen=True)
class Crash:
    """Why a run did not return, in words for the student."""

    message: Message
    hint: Message = NO_MESSAGE
    frames: tuple[Frame, ...] = ()
    """The student's own lines only, innermost last; for a compiler, the lines at fault."""
    detail: str = ""
    """Longer text to show as it is, such as a compiler's output."""
    in_course_code: bool = False
    """The adapter or a support file failed, so it may not be the student's fault."""


@dataclass(frozen=True)
class Run:
    status: Status
    answer: Any = None
    """The returned value as bounded JSON.

    Tuples, sets and generators arrive as lists, keys as strings, and any other object as
    `{"$repr": text}`. If the signature has `exact_types`, tuples stay tuples and each key is a
    `Label`. A pair or a struct from Go or C++ is a tuple as a key, and elsewhere a list.
    """
    events: Sequence[Event] = ()
    tries: int = 0
    """Calls of `trace`, recorded or not."""
    cpu_seconds: float = 0.0
    """From the kernel, without start-up and import."""
    peak_memory_mb: float = 0.0
    output: str = ""
    """The start of what the call printed."""
    crash: Crash | None = None
    """Present unless the status is RETURNED or CUT_OFF."""
    watched: Any = None
    """What the watcher saw, as JSON."""
    profile: Mapping[Place, int] = field(default_factory=dict)
    """The counts or the samples, if the call asked for them."""
    loading_seconds: float = 0.0
    """CPU time and sleep before the call: compiling, start-up and import."""
    asleep_seconds: float = 0.0
    """How long the call slept or waited. Waiting for a free CPU does not count."""
    changed: Mapping[str, Any] = field(default_factory=dict)
    """Each `in_place` argument as the function left it, by name, in the same form as `answer`."""
    domain_changes: Mapping[int, Mapping[Label, frozenset[Label] | None]] = field(
        default_factory=dict
    )
    """By the index of each event that has `domains=`: the domains that differ from those shown
    before, with None for a variable that is no longer shown. A long trace has only its start."""
    bad_output: Crash | None = None
    """Why the adapter could not read the student's answer. `answer` is then no answer at all."""
    program_input: str = ""
    """The start of what an adapter last gave the student's program, as a shell would show it."""

    def domains(self) -> Iterator[Mapping[Label, frozenset[Label]] | None]:
        """For each event, the values left for each variable, if the solver showed them there.

        The variables of a list are its indexes, and those of a grid (row, column).
        """
        shown: dict[Label, frozenset[Label]] = {}
        for index in range(len(self.events)):
            if (changes := self.domain_changes.get(index)) is None:
                yield None
            else:
                merged = {**shown, **changes}
                shown = {name: left for name, left in merged.items() if left is not None}
                yield shown


class Starved(JudgeError):
    """The clock ended a call that had passed no limit of its own."""

    def __init__(self, used_seconds: float = 0.0) -> None:
        super().__init__(used_seconds)
        self.used_seconds = used_seconds
        """The program's CPU time and sleep until then."""

    def __str__(self) -> str:
        return Message("run.machine_busy")


class Session(Protocol):
    """One program in one sandbox. Nothing of one call reaches the next."""

    def run(self, call: Call) -> Run:
        """Whatever the program does comes back as a Run; JudgeError means the sandbox failed."""


class Sandbox(Protocol):
    """Used by one thread at a time; each worker opens its own."""

    @property
    def name(self) -> str:
        """`docker`, `bubblewrap` or `none`, as the result states it."""

    def open(self, program: Program, memory_mb: int) -> AbstractContextManager[Session]:
        """A fresh sandbox for one submission, whose calls ask for at most `memory_mb`."""

    def install(self, packages: Sequence[str]) -> tuple[str, ...]:
        """Have these packages ready. Returns `name==version` for them and for all that they need.

        Asking for what it returned gives the same versions on any machine. ProblemError means that
        there are no such wheels, and JudgeError that they could not be fetched.
        """

    def resident(self, program: Program) -> Session:
        """A long-lived sandbox for the judge's own code, kept until this one is closed.

        The same program gets the same session.
        """
