"""A sandbox whose sessions each have a supervisor: the part that all Linux back ends share."""

import marshal
import struct
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, Protocol

from judge.core.errors import JudgeError
from judge.core.terms import Language
from judge.sandbox import boot
from judge.sandbox.inside import limits
from judge.sandbox.inside.records import REPLY, REQUEST
from judge.sandbox.languages import LANGUAGES
from judge.sandbox.outcome import Outcome
from judge.sandbox.protocol import Program, Session
from judge.sandbox.session import Lost, ProgramSession

_START_SECONDS = 120
_RESIDENT_MEMORY_MB = 2048
_SPARES = 2
_REPLY = struct.Struct(REPLY)


class Link(Protocol):
    """The standard streams of an interpreter that runs `boot.command`."""

    @property
    def settings(self) -> dict[str, Any]:
        """Its confinement, as `judge.sandbox.inside.supervisor.main` takes it."""

    @property
    def precompiled(self) -> str: ...

    def send(self, data: bytes) -> None: ...

    def receive(self, timeout_seconds: float) -> bytes:
        """The next bytes of its standard output; none once it has ended."""

    def complaint(self) -> str:
        """What it wrote to standard error."""

    def close(self) -> None:
        """End it, and leave nothing of it behind."""


class Backend(Protocol):
    @property
    def name(self) -> str: ...

    def prepare(self, language: Language) -> Callable[[int], Link]:
        """Do the slow work, and return what starts a sandbox for so many MB, from any thread."""

    def close(self) -> None: ...


class _Supervisor:
    def __init__(self, link: Link) -> None:
        self.link = link
        self._in_step = True
        try:
            self.exchange(boot.greeting("supervisor", link.settings), _START_SECONDS)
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
            raise Lost(
                f"The sandbox stopped answering ({error}). Run `judge doctor` to find out why."
                f"\n{self.link.complaint()}".rstrip()
            ) from error


class SupervisedSandbox:
    """Starts the next sandboxes while one works, and removes old ones in the background."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._prepare = cache(backend.prepare)
        self._starting = ThreadPoolExecutor(_SPARES + 1, "sandbox-start")
        self._stopping = ThreadPoolExecutor(2, "sandbox-stop")
        self._live: set[Future[_Supervisor]] = set()
        self._spares: deque[Future[_Supervisor]] = deque()
        self._last_shape: tuple[Language, int] | None = None
        self._residents: dict[object, Session] = {}
        self._removals: deque[Future[None]] = deque()

    @property
    def name(self) -> str:
        return self._backend.name

    @contextmanager
    def open(self, program: Program, memory_mb: int) -> Iterator[Session]:
        shape = (program.language, max(memory_mb, LANGUAGES[program.language].build_memory_mb))
        repeated, self._last_shape = shape == self._last_shape, shape
        while self._spares and not repeated:
            self.stop(self._spares.pop())
        first = self._spares.popleft() if self._spares else self.start(*shape)
        # A single check would only wait for spares to be removed again.
        while repeated and len(self._spares) < _SPARES:
            self._spares.append(self.start(*shape))
        executor = _Executor(self, shape, first)
        try:
            yield ProgramSession(program, executor)
        finally:
            self.stop(executor.supervisor)

    def resident(self, program: Program) -> Session:
        key, shape = frozenset(program.files.items()), (program.language, _RESIDENT_MEMORY_MB)
        if key not in self._residents:
            executor = _Executor(self, shape, self.start(*shape))
            self._residents[key] = ProgramSession(program, executor)
        return self._residents[key]

    def start(self, language: Language, memory_mb: int) -> Future[_Supervisor]:
        launch = self._prepare(language)
        future = self._starting.submit(lambda: _Supervisor(launch(memory_mb)))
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
    def __init__(
        self, sandbox: SupervisedSandbox, shape: tuple[Language, int], first: Future[_Supervisor]
    ) -> None:
        self._sandbox, self._shape = sandbox, shape
        self.supervisor = first

    def _started(self) -> _Supervisor:
        try:
            return self.supervisor.result()
        except JudgeError as error:
            # A spare may have failed long ago, for a reason that has since been mended.
            raise Lost(str(error)) from error

    @property
    def precompiled(self) -> str:
        return self._started().link.precompiled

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

    def restart(self) -> None:
        self._sandbox.stop(self.supervisor)
        self.supervisor = self._sandbox.start(*self._shape)
