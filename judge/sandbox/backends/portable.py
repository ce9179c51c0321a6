"""The back end `none` where there is no fork or no Linux: a new process for every call."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from judge.core.errors import JudgeError
from judge.core.messages import Message
from judge.core.terms import Language
from judge.sandbox import boot
from judge.sandbox.cache import MANIFEST
from judge.sandbox.faults import Damaged, disk_faults, require_room
from judge.sandbox.inside import integrity, limits, runtimes
from judge.sandbox.inside.records import LOADED, READY
from judge.sandbox.outcome import Outcome
from judge.sandbox.packages.layer import Layer, layer_for
from judge.sandbox.protocol import Program, Session
from judge.sandbox.session import ProgramSession
from judge.sandbox.toolchains import host_precompiled

# What an interpreter or a compiler needs to start on Windows and macOS.
_INHERITED = ("PATH", "PATHEXT", "SYSTEMROOT", "TEMP", "TMP", "SDKROOT", "LD_LIBRARY_PATH")
_PRINTED_KEPT = 1 << 15


class PortableSandbox:
    name = "none"

    def __init__(self) -> None:
        self._kept = ExitStack()
        self._residents: dict[object, Session] = {}

    def install(self, packages: Sequence[str]) -> tuple[str, ...]:
        if layer := _layer(packages):
            layer.folder()
        return layer.pins if layer else ()

    @contextmanager
    def open(self, program: Program, memory_mb: int) -> Iterator[ProgramSession]:
        with self._session(program) as session:
            yield session
            session.finish()

    @contextmanager
    def _session(self, program: Program) -> Iterator[ProgramSession]:
        with disk_faults():
            temporary = tempfile.TemporaryDirectory(prefix="judge-", ignore_cleanup_errors=True)
        with temporary as folder:
            executor = _Executor(Path(folder), program.language, _layer(program.packages))
            yield ProgramSession(program, executor)

    def resident(self, program: Program) -> Session:
        key = (frozenset(program.files.items()), program.packages)
        if key not in self._residents:
            self._residents[key] = self._kept.enter_context(self._session(program))
        return self._residents[key]

    def close(self) -> None:
        self._kept.close()


@disk_faults()
def _layer(packages: Sequence[str]) -> Layer | None:
    return layer_for(packages, None) if packages else None


class _Executor:
    def __init__(self, folder: Path, language: Language, layer: Layer | None) -> None:
        self._layer = layer
        self._packages = str(layer.folder()) if layer else ""
        self.precompiled = host_precompiled(language)
        self._language = language
        self._folder = folder
        self._binary: Path | None = None
        self._built = b""

    def check(self, thorough: bool) -> None:
        if thorough:
            require_room(self._folder)
        for cached in filter(None, (self.precompiled, self._packages)):
            if path := integrity.first_damaged(f"{cached}/{MANIFEST}", thorough):
                raise Damaged(Message("sandbox.damaged_file", path=path))

    def restart(self, repair: bool) -> None:
        self.precompiled = host_precompiled(self._language, repair)
        if self._layer:
            self._layer.folder(repair)

    @disk_faults()
    def execute(
        self, job: dict[str, Any], cpu_seconds: float, data: bytes, deadline: float
    ) -> Outcome:
        environment = boot.environment(*_INHERITED) | job["environment"]
        if job["job"] == "call" and self._binary:
            words = [*(job["runtime"] or ["{program}"]), job["entry"]]
            command, environment = runtimes.resolve(words, environment, str(self._binary))
            greeting = b""
        else:
            command = boot.command(boot.host_python())
            more = {"built": self._built, "cpu_seconds": cpu_seconds, "packages": self._packages}
            greeting = boot.greeting("jobs", job | more)
        with tempfile.TemporaryDirectory(dir=self._folder, ignore_cleanup_errors=True) as scratch:
            for name, content in job.get("data", {}).items():
                Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, name).write_bytes(content)
            outcome = _run(command, environment, scratch, greeting + data, cpu_seconds, deadline)
        if job["job"] == "build" and job["commands"] and not job["adapter_files"]:
            self._binary = self._folder / "solver.exe"
            self._binary.write_bytes(outcome.records)
            self._binary.chmod(0o700)
        elif job["job"] == "build":
            self._built = outcome.records
        return outcome


class _Reader(threading.Thread):
    """Windows can wait on a pipe only by reading it."""

    def __init__(self, stream: IO[bytes], limit: int, kept: int) -> None:
        super().__init__(daemon=True)
        self._stream, self._limit, self._kept = stream, limit, kept
        self.data = bytearray()
        self.seen = 0
        self.start()

    @property
    def flooded(self) -> bool:
        return self.seen > self._limit

    def run(self) -> None:
        with self._stream:
            while not self.flooded and (more := os.read(self._stream.fileno(), 1 << 16)):
                self.seen += len(more)
                self.data += more
                if len(self.data) > 2 * self._kept:
                    del self.data[self._kept : -self._kept]


def _run(
    command: list[str],
    environment: dict[str, str],
    cwd: str,
    data: bytes,
    cpu_seconds: float,
    deadline: float,
) -> Outcome:
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, cwd=cwd
        )
    except OSError as error:
        message = Message("sandbox.cannot_start", program=command[0], reason=str(error.strerror))
        raise JudgeError(message) from error
    assert process.stdin and process.stdout and process.stderr
    records = _Reader(process.stdout, limits.RECORD_BYTES, limits.RECORD_BYTES)
    printed = _Reader(process.stderr, limits.PRINTED_BYTES, _PRINTED_KEPT)
    threading.Thread(target=_feed, args=(process.stdin, data), daemon=True).start()
    # A runner times itself. This is for one that is too stuck to do so.
    stuck_at = time.monotonic() + limits.unsupervised_seconds(cpu_seconds) + 2
    limit = ""
    try:
        while not limit and records.is_alive() and process.poll() is None:
            records.join(0.05)
            limit = "printed" if printed.flooded else "cpu" if time.monotonic() > stuck_at else ""
            limit = limit or ("starved" if time.monotonic() > deadline else "")
        with suppress(subprocess.TimeoutExpired):
            process.wait(0 if limit or records.flooded else 2)
    finally:
        process.kill()
        process.wait()
    for reader in (records, printed):
        reader.join(2)
    limit = "records" if records.flooded else "printed" if printed.flooded else limit
    said = bytes(printed.data)
    if records.data.startswith(READY):
        said = said.split(LOADED, 1)[-1]
    return Outcome(process.returncode, limit, None, 0, printed.seen, bytes(records.data), said)


def _feed(stream: IO[bytes], data: bytes) -> None:
    with suppress(OSError), stream:
        stream.write(data)
