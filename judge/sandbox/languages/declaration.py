"""What the judge must know of a language."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from judge.core.signature import INT, ListOf, Parameter, Signature
from judge.sandbox import crashes
from judge.sandbox.protocol import Call, Crash, Frame, Program

SELF_TEST = Signature((Parameter("n", INT),), ListOf(INT))
"""Of `first(n)`, the function of each language's self-test."""


@dataclass(frozen=True)
class Build:
    """The commands leave `solver.exe` among the files. Python needs none."""

    files: Mapping[str, bytes]
    commands: Sequence[Sequence[str]] = ()
    """An argument `{cwd}` stands for the folder of the files."""
    functions: Mapping[str, Frame] = field(default_factory=dict)
    """What the compiled program can be asked to call."""
    adapter_files: Mapping[str, bytes] = field(default_factory=dict)
    """The adapter, its modules and the data files, if it is the adapter that runs the program."""
    unless_present: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a precompiled path that a sandbox may lack, the command to run first in its place."""


@dataclass(frozen=True)
class Runtime:
    """What runs `solver.exe` where that is no executable. It is slow to start, so calls share it.

    `inside/runtimes.py` has the protocol.
    """

    command: Callable[[str, int], Sequence[str]]
    """Takes the precompiled folder and the call's memory in MB. `{program}` is `solver.exe`."""
    memory_mb: int
    """What it needs for itself, beyond the call's limit."""


@dataclass(frozen=True)
class WholeProgram:
    """How `judge_adapter.run` builds and starts a program at the student's own `main`.

    The program keeps its standard streams and arguments. Its `trace` appends the lines `trace`,
    `tries`, `seconds`, `cut` and `crash` of `judge.sandbox.records` to the file that the variable
    JUDGE_RECORDS names. JUDGE_MAX_EVENTS and JUDGE_CUT_OFF (0 or 1) are as in `Call`. It writes
    `tries` however it ends, and on SIGXCPU. `inside/compiled_program.py` is the other side.
    A language with a `Runtime` is started by `inside/runtime_program.py` instead.
    """

    is_main: Callable[[str, bytes], bool]
    """Whether a file, given by its path and content, has a `main`."""
    build: Callable[[Program, str, str], Build]
    """Also takes the path of the file whose `main` is to run, and the precompiled folder."""
    command: Sequence[str] = ("{program}",)
    """`{program}` stands for the path of `solver.exe`. The adapter's arguments follow."""
    crash_pattern: str = ""
    """On standard error, it tells a crash from an exit code that the program chose. A signal is
    always a crash. `Declaration.explain_exit` words it."""


@dataclass(frozen=True)
class Declaration:
    title: str
    build: Callable[[Program, Signature, str], Build]
    """Its last argument is the folder of what `inside/precompile.py` prepared for the language."""
    encode: Callable[[Call], bytes]
    """The bytes that a call's process reads."""
    signature: Callable[[str, Signature], str]
    """The first line of a task's function."""
    self_test: Mapping[str, bytes]
    """Defines `first(n)`, which traces (0, n) and returns [n]."""
    starter: Callable[[Mapping[str, Signature]], dict[str, bytes]] | None = None
    """The files that a student begins with, given each function's name and signature."""
    explain_exit: Callable[[str, Program], tuple[str, Crash | None]] = lambda *_: ("", None)
    """From what a process printed before it died: the limit that it passed, and the crash."""
    read_crash: Callable[[dict[str, Any], Program], Crash] = crashes.read_crash
    """Words the record `crash`."""
    runtime: Runtime | None = None
    whole_program: WholeProgram | None = None
    """Every compiled language has one. A Python program runs in the adapter's own process."""
    build_memory_mb: int = 256
    environment: Mapping[str, str] = field(default_factory=dict)
    package: str = ""
    """The Debian package that has its compiler."""
    helpers: Sequence[str] = ()
    """Programs that the compiler looks for on the PATH."""
    host_files: Callable[[], Iterable[str]] = tuple
    """The other files of this machine that its builds and programs need."""
    precompiled_sources: Callable[[], Mapping[str, str]] = dict
    """The judge's own code that `inside/precompile.py` compiles for it, by file name."""

    def memory_mb(self, call_mb: int) -> int:
        """All that a call's processes may use."""
        return call_mb + (self.runtime.memory_mb if self.runtime else 0)
