"""A sandbox whose sessions each have a supervisor: the part that all Linux back ends share."""

import marshal
import math
import struct
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from judge.core.errors import JudgeError
from judge.core.messages import NO_MESSAGE, Message
from judge.core.terms import Language
from judge.sandbox import boot
from judge.sandbox.cache import MANIFEST
from judge.sandbox.faults import Damaged, Lost, disk_faults, message_of, require_room
from judge.sandbox.inside import limits
from judge.sandbox.inside.records import REPLY, REQUEST
from judge.sandbox.languages import LANGUAGES
from judge.sandbox.outcome import Outcome
from judge.sandbox.packages.layer import Layer, layer_for
from judge.sandbox.packages.target import Target, target_of
from judge.sandbox.protocol import Program, Session
from judge.sandbox.session import ProgramSession

_START_SECONDS = 120
_RESIDENT_MEMORY_MB = 2048
_SPARES = 2
"""Sandboxes started ahead of need, while submissions follow one another."""
_CHECK_CPU_SECONDS, _CHECK_MEMORY_MB = 30, 128
_REPLY = struct.Struct(REPLY)

_Software = tuple[Language, Layer | None]
"""What a sandbox has installed."""


class Link(Protocol):
    """The standard streams of an interpreter that runs `boot.command`."""

    @property
    def settings(self) -> dict[str, Any]:
        """Its confinement, as `judge.sandbox.inside.supervisor.main` takes it."""

    def send(self, data: bytes) -> None: ...

    def receive(self, timeout_seconds: float) -> bytes:
        """The next bytes of its standard output; none once it has ended."""

    def error_output(self) -> str:
        """What it wrote to standard error."""

    def close(self) -> None:
        """End it, and leave nothing of it behind."""


@dataclass(frozen=True)
class Launcher:
    """Starts sandboxes for one language."""

    launch: Callable[[int], Link]
    """Takes the memory limit in MB. Any thread may call it."""
    precompiled: str
    """The folder of the language's precompiled files, as the sandbox sees it."""
    manifest: str
    """The list of files to check, as the sandbox sees it; "" if there is none."""
    host_scratch: Path | None = None
    """Where solvers write on the host's disk; None if they write to memory."""
    quick_check_pause_seconds: float = 0
    """How long a quick check holds good, for later sessions too."""
    packages: str = ""
    """The folder of the layer of packages, as the sandbox sees it; "" if there is none."""


class Backend(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def has_own_python(self) -> bool:
        """Its Python is not a copy of the judge's."""

    def prepare(
        self, language: Language, repair: bool = False, layer: Layer | None = None
    ) -> Launcher:
        """Make the sandbox's files if they are absent or, with `repair`, damaged."""

    def close(self) -> None: ...


class _Supervisor:
    """The host's end of the conversation with `judge.sandbox.inside.supervisor`."""

    def __init__(self, link: Link, packages: str) -> None:
        self.link = link
        self._in_step = True
        try:
            settings = link.settings | {"packages": packages}
            self.exchange(boot.greeting("supervisor", settings), _START_SECONDS)
        except Lost as fault:
            link.close()
            raise Damaged(message_of(fault)) from fault
        except BaseException:
            link.close()
            raise

    def exchange(self, request: bytes, timeout_seconds: float) -> Outcome:
        reply = bytearray()

        def fill(size: int) -> None:
            while len(reply) < size:
                if not (more := self.link.receive(timeout_seconds)):
                    raise EOFError("it ended")
                reply.extend(more)

        try:
            # After an interruption, one call's reply must not be taken for the next one's.
            if not self._in_step:
                raise EOFError("it was interrupted")
            self._in_step = False
            self.link.send(request)
            fill(_REPLY.size)
            records, printed, limit, exit_code, *usage = _REPLY.unpack_from(reply)
            cpu_seconds, peak, loading, asleep, seen = usage
            if records + printed > limits.RECORD_BYTES + limits.MB:
                raise ValueError("its reply is too long")
            fill(_REPLY.size + records + printed)
            self._in_step = True
            body = memoryview(reply)[_REPLY.size :]
            written = bytes(body[:records]), bytes(body[records:])
            return Outcome(
                exit_code, limit.decode(), cpu_seconds, peak, seen, *written, loading, asleep
            )
        except (OSError, EOFError, ValueError) as error:
            output = self.link.error_output().rstrip()
            message = Message("sandbox.stopped_answering", reason=str(error), output=output)
            raise Lost(message) from error


def try_starting(backend: Backend) -> None:
    """Start one sandbox and end it, with one repair if need be. Raises JudgeError if it fails."""
    try:
        _start(backend.prepare(Language.PYTHON), _CHECK_MEMORY_MB).link.close()
    except Damaged:
        _start(backend.prepare(Language.PYTHON, repair=True), _CHECK_MEMORY_MB).link.close()


def _start(launcher: Launcher, memory_mb: int) -> _Supervisor:
    with disk_faults(Damaged):
        return _Supervisor(launcher.launch(memory_mb), launcher.packages)


class SupervisedSandbox:
    """Starts the next sandboxes while one works, and removes old ones in the background."""

    def __init__(self, backend: Backend, passed_over: Message = NO_MESSAGE) -> None:
        self.passed_over = passed_over
        """Why `auto` did not take Docker."""
        self._backend = backend
        self._launchers: dict[_Software, Launcher] = {}
        self._target: Target | None = None
        self.next_quick_check: dict[_Software, float] = {}
        self._starting = ThreadPoolExecutor(_SPARES + 1, "sandbox-start")
        self._stopping = ThreadPoolExecutor(2, "sandbox-stop")
        self._live: set[Future[_Supervisor]] = set()
        self._spares: deque[Future[_Supervisor]] = deque()
        self._last_shape: tuple[_Software, int] | None = None
        self._residents: dict[object, Session] = {}
        self._removals: deque[Future[None]] = deque()

    @property
    def name(self) -> str:
        return self._backend.name

    def install(self, packages: Sequence[str]) -> tuple[str, ...]:
        if layer := self._layer(packages):
            self.launcher((Language.PYTHON, layer))
        return layer.pins if layer else ()

    def _layer(self, packages: Sequence[str]) -> Layer | None:
        if not packages:
            return None
        if self._backend.has_own_python and not self._target:
            self._target = target_of(self)
        with disk_faults():
            return layer_for(packages, self._target)

    @contextmanager
    def open(self, program: Program, memory_mb: int) -> Iterator[ProgramSession]:
        software = (program.language, self._layer(program.packages))
        language = LANGUAGES[program.language]
        shape = (software, max(language.memory_mb(memory_mb), language.build_memory_mb))
        repeated, self._last_shape = shape == self._last_shape, shape
        while self._spares and not repeated:
            self.stop(self._spares.pop())
        first = self._spares.popleft() if self._spares else self.start(*shape)
        # A single check would only wait for spares to be removed again.
        while repeated and len(self._spares) < _SPARES:
            self._spares.append(self.start(*shape))
        executor = _Executor(self, shape, first)
        try:
            session = ProgramSession(program, executor)
            yield session
            session.finish()
        finally:
            self.stop(executor.supervisor)

    def resident(self, program: Program) -> Session:
        key = (frozenset(program.files.items()), program.packages)
        if key not in self._residents:
            shape = ((program.language, self._layer(program.packages)), _RESIDENT_MEMORY_MB)
            executor = _Executor(self, shape, self.start(*shape))
            self._residents[key] = ProgramSession(program, executor)
        return self._residents[key]

    def launcher(self, software: _Software) -> Launcher:
        if software not in self._launchers:
            self._prepare(software, repair=False)
        return self._launchers[software]

    def _prepare(self, software: _Software, repair: bool) -> None:
        language, layer = software
        with disk_faults():
            self._launchers[software] = self._backend.prepare(language, repair, layer)

    def repair(self, software: _Software) -> None:
        self.next_quick_check.pop(software, None)
        while self._spares:
            self.stop(self._spares.pop())
        self._prepare(software, repair=True)

    def start(self, software: _Software, memory_mb: int) -> Future[_Supervisor]:
        future = self._starting.submit(_start, self.launcher(software), memory_mb)
        self._live.add(future)
        return future

    def stop(self, future: Future[_Supervisor]) -> None:
        def remove() -> None:
            if not future.cancel() and not future.exception():
                future.result().link.close()

        if future in self._live:
            self._removals.append(self._stopping.submit(remove))
            self._live.remove(future)
        # An engine that removes more slowly than it starts must not fill up.
        while len(self._removals) > 8:
            with suppress(JudgeError):
                self._removals.popleft().result()

    def close(self) -> None:
        for future in list(self._live):
            self.stop(future)
        self._stopping.shutdown()
        self._starting.shutdown()
        self._backend.close()


class _Executor:
    """Runs one session's jobs in a supervisor, and replaces that when it is lost."""

    def __init__(
        self, sandbox: SupervisedSandbox, shape: tuple[_Software, int], first: Future[_Supervisor]
    ) -> None:
        self._sandbox, self._shape = sandbox, shape
        self.supervisor = first
        self._repaired = False

    def _started(self) -> _Supervisor:
        try:
            return self.supervisor.result()
        except Lost:
            raise
        except JudgeError as error:
            # A spare may have failed long ago, for a reason that has since been mended.
            raise Lost(message_of(error)) from error

    @property
    def precompiled(self) -> str:
        return self._sandbox.launcher(self._shape[0]).precompiled

    def execute(
        self, job: dict[str, Any], cpu_seconds: float, data: bytes, deadline: float
    ) -> Outcome:
        supervisor = self._started()
        body = marshal.dumps(job, 4)
        header = struct.pack(
            REQUEST, len(body), len(data), cpu_seconds, deadline - time.monotonic()
        )
        # Longer than the supervisor itself would wait for the import and the call.
        patience = limits.starved_seconds(limits.IMPORT_CPU_SECONDS + cpu_seconds) + _START_SECONDS
        return supervisor.exchange(header + body + data, patience)

    def check(self, thorough: bool) -> None:
        software, due = self._shape[0], self._sandbox.next_quick_check
        launcher = self._sandbox.launcher(software)
        self._started()
        if thorough and launcher.host_scratch:
            require_room(launcher.host_scratch)
        if not thorough and time.monotonic() < due.get(software, 0):
            return
        for manifest in (
            launcher.manifest,
            launcher.packages and f"{launcher.packages}/{MANIFEST}",
        ):
            if manifest:
                self._compare(manifest, thorough)
        due[software] = time.monotonic() + launcher.quick_check_pause_seconds

    def _compare(self, manifest: str, thorough: bool) -> None:
        job = {"job": "check", "manifest": manifest, "thorough": thorough}
        outcome = self.execute(
            job | {"memory_mb": _CHECK_MEMORY_MB}, _CHECK_CPU_SECONDS, b"", math.inf
        )
        if outcome.limit:
            raise JudgeError(Message("sandbox.too_busy"))
        if outcome.exit_code:
            raise Damaged(Message("sandbox.check_failed", output=outcome.printed_text()[-2000:]))
        if path := outcome.records.decode(errors="replace"):
            damage = Message("sandbox.damaged_file", path=path)
            raise Damaged(
                Message("sandbox.damaged_again", damage=damage) if self._repaired else damage
            )

    def restart(self, repair: bool) -> None:
        self._sandbox.stop(self.supervisor)
        if repair:
            self._sandbox.repair(self._shape[0])
            self._repaired = True
        self.supervisor = self._sandbox.start(*self._shape)
