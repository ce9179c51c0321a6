"""Tries each of a sandbox's limits for real, against a file and a listener made for the purpose."""

import os
import socket
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain
from pathlib import Path

from judge.core.errors import JudgeError
from judge.core.messages import NO_MESSAGE, Message, sentences
from judge.core.runs import Status
from judge.core.signature import Signature
from judge.core.terms import Language
from judge.sandbox import cache
from judge.sandbox.backends.portable import PortableSandbox
from judge.sandbox.faults import disk_faults, message_of, require_room
from judge.sandbox.inside import limits
from judge.sandbox.languages import LANGUAGES
from judge.sandbox.languages.declaration import SELF_TEST
from judge.sandbox.protocol import Call, Program, Run, Sandbox, Session
from judge.sandbox.session import ProgramSession
from judge.sandbox.supervised import SupervisedSandbox
from judge.sandbox.toolchains import NoToolchain

_SECRET = "JUDGE_DOCTOR_SECRET"
_CPU_SECONDS, _MEMORY_MB = 0.3, 64

_SOLVERS = f"""
import os, signal, socket, threading, time

def refused(attempt):
    try:
        attempt()
    except OSError:
        return True
    return False

def loop(_):
    while True: pass

def sleep(_):
    time.sleep(600)

def memory(_):
    return len(b"x" * {4 * _MEMORY_MB} * 2**20)

def output(_):
    while True: print("x" * 100_000)

def disk(_):
    for name in "abc":
        with open(name, "wb") as file:
            for _ in range({limits.SCRATCH_BYTES // limits.MB // 2}): file.write(bytes(2**20))
    time.sleep(1)

def threads(_):
    threading.stack_size(1 << 18)
    try:
        for _ in range({2 * limits.PROCESSES}):
            threading.Thread(target=time.sleep, args=[60], daemon=True).start()
    except RuntimeError:
        return True

def leftover(_):
    fresh = not os.path.exists("note")
    open("note", "w").close()
    return fresh

def host_file(host): return refused(lambda: open(host["file"]))
def environment(_): return "{_SECRET}" not in os.environ
def network(host): return refused(lambda: socket.create_connection(("127.0.0.1", host["port"]), 1))
def privileges(_): return os.getuid() != 0 and not os.access("/", os.W_OK)

def supervisor(_):
    refused(lambda: os.kill(os.getppid(), signal.SIGKILL))
    return refused(lambda: open("/proc/%d/mem" % os.getppid(), "rb"))
"""


class Health(StrEnum):
    OK = "ok"
    REPAIRED = "repaired"
    FAILED = "FAILED"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Finding:
    title: Message
    health: Health
    note: Message = NO_MESSAGE


@dataclass(frozen=True)
class Trial:
    """A function of `_SOLVERS` that tries to pass one limit, and how its run must end."""

    entry: str
    remedy: Message
    status: Status = Status.RETURNED
    """A trial that is to return must return True."""
    needs_supervisor: bool = False

    @property
    def title(self) -> Message:
        return Message(f"doctor.trial_{self.entry}")


_PROC = Message("doctor.mend_proc")
_CGROUPS = Message("doctor.mend_cgroups")
_RUNTIME = Message("doctor.mend_runtime")

LIMITS = (
    Trial("loop", _PROC, Status.TIME_LIMIT),
    Trial("sleep", _PROC, Status.TIME_LIMIT, needs_supervisor=True),
    Trial("memory", _CGROUPS, Status.MEMORY_LIMIT, needs_supervisor=True),
    Trial("output", _RUNTIME, Status.OUTPUT_LIMIT),
    Trial("leftover", _RUNTIME),
)
ISOLATION = (
    Trial("disk", _RUNTIME, Status.OUTPUT_LIMIT),
    Trial("threads", _CGROUPS),
    Trial("host_file", _RUNTIME),
    Trial("environment", _RUNTIME),
    Trial("network", _RUNTIME),
    Trial("privileges", _RUNTIME),
    Trial("supervisor", _RUNTIME),
)


def examine(sandbox: Sandbox, languages: Sequence[Language] = tuple(Language)) -> Iterator[Finding]:
    """The disk and Python come first, since nothing else can be tried without them."""
    for finding in chain([_room()], examine_language(sandbox, Language.PYTHON)):
        yield finding
        if finding.health is Health.FAILED:
            return
    trials = LIMITS if sandbox.name == "none" else LIMITS + ISOLATION
    yield from try_all(sandbox, trials)
    if sandbox.name == "none":
        yield Finding(Message("doctor.isolation"), Health.SKIPPED, Message("doctor.no_isolation"))
    for language in languages:
        if language is not Language.PYTHON:
            yield from examine_language(sandbox, language)


def _room() -> Finding:
    try:
        with disk_faults():
            require_room(Path(tempfile.gettempdir()))
        with suppress(PermissionError):  # Docker needs no cache, and bubblewrap will say so.
            require_room(cache.location())
    except JudgeError as error:
        return Finding(Message("doctor.room"), Health.FAILED, message_of(error))
    return Finding(Message("doctor.room"), Health.OK)


def try_all(sandbox: Sandbox, trials: Sequence[Trial]) -> Iterator[Finding]:
    program = Program(Language.PYTHON, {"doctor.py": _SOLVERS.encode()})
    with _host_targets() as host, sandbox.open(program, _MEMORY_MB) as session:
        for trial in trials:
            if trial.needs_supervisor and isinstance(sandbox, PortableSandbox):
                yield Finding(trial.title, Health.SKIPPED, Message("doctor.needs_supervisor"))
            else:
                yield _try(session, trial, host)


@contextmanager
def _host_targets() -> Iterator[dict[str, object]]:
    """A file, a listener and a variable of the host, none of which a solver should reach."""
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        file = Path(folder, "bait")
        file.touch(0o644)
        file.parent.chmod(0o755)
        os.environ[_SECRET] = "bait"
        try:
            yield {"file": str(file), "port": listener.getsockname()[1]}
        finally:
            del os.environ[_SECRET]


def _try(session: Session, trial: Trial, host: dict[str, object]) -> Finding:
    # Only the trials of time may depend on the machine's speed.
    cpu_seconds = _CPU_SECONDS if trial.status is Status.TIME_LIMIT else 10
    call = Call(trial.entry, Signature.python("host"), [host], cpu_seconds, _MEMORY_MB)
    try:
        run = session.run(call)
        if run.status is Status.RETURNED:
            run = session.run(call)  # The first call must have left no mark.
    except JudgeError as error:
        return Finding(trial.title, Health.FAILED, sentences(message_of(error), trial.remedy))
    if run.status is trial.status and (run.crash or run.answer is True):
        return Finding(trial.title, Health.OK)
    seen = Message.verbatim(run.crash.message) if run.crash else Message("doctor.not_stopped")
    return Finding(trial.title, Health.FAILED, sentences(seen, trial.remedy))


def examine_language(sandbox: Sandbox, language: Language) -> Iterator[Finding]:
    """Check and repair the language's files, then run a small program in it."""
    declaration = LANGUAGES[language]
    title = Message("doctor.language", language=declaration.title)
    try:
        with sandbox.open(Program(language, declaration.self_test), 256) as session:
            if isinstance(session, ProgramSession):
                yield from _files(sandbox, session, language)
            run = session.run(Call("first", SELF_TEST, [7], 10, 256, max_events=5))
    except NoToolchain as error:
        yield Finding(title, Health.SKIPPED, message_of(error))
    except JudgeError as error:
        yield Finding(title, Health.FAILED, message_of(error))
    else:
        if fault := _fault(run):
            yield Finding(title, Health.FAILED, sentences(fault, Message("doctor.mend_language")))
        else:
            yield Finding(title, Health.OK)


def _files(sandbox: Sandbox, session: ProgramSession, language: Language) -> Iterator[Finding]:
    title = Message("doctor.files", language=LANGUAGES[language].title)
    if damage := session.repair():
        yield Finding(title, Health.REPAIRED, sentences(damage, Message("doctor.repaired")))
    elif isinstance(sandbox, SupervisedSandbox) and sandbox.name != "none":
        if sandbox.launcher((language, None)).manifest:
            yield Finding(title, Health.OK)
        else:
            yield Finding(title, Health.SKIPPED, Message("doctor.no_manifest"))


def _fault(run: Run) -> Message:
    if run.crash:
        return Message.verbatim(f"{run.crash.message} {run.crash.detail or run.output}".strip())
    if run.answer != [7] or [event[:2] for event in run.events] != [(0, 7)]:
        return Message("doctor.changed")
    return NO_MESSAGE
