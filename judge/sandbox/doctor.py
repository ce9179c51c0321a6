"""Tries each of a sandbox's limits for real, against a file and a listener made for the purpose."""

import os
import socket
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from judge.core.errors import JudgeError
from judge.core.signature import Signature
from judge.core.terms import Language
from judge.sandbox.backends.portable import PortableSandbox
from judge.sandbox.inside import limits
from judge.sandbox.languages import LANGUAGES
from judge.sandbox.languages.declaration import SELF_TEST
from judge.sandbox.protocol import Call, Program, Run, Sandbox, Session, Status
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
    FAILED = "FAILED"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Finding:
    title: str
    health: Health
    note: str = ""


@dataclass(frozen=True)
class Trial:
    title: str
    entry: str
    remedy: str
    status: Status = Status.RETURNED
    """A trial that is to return must return True."""
    needs_supervisor: bool = False


_PROC = "The supervisor reads /proc: do not mask it, and use Linux 4.14 or later."
_CGROUPS = "Enable the memory and pids cgroup controllers, and give the machine 1 GB for each job."
_RUNTIME = "Use the engine's standard runtime (runc or crun), or the other back end."

LIMITS = (
    Trial("An endless loop is stopped", "loop", _PROC, Status.TIME_LIMIT),
    Trial("Sleep is stopped", "sleep", _PROC, Status.TIME_LIMIT, needs_supervisor=True),
    Trial("Memory is limited", "memory", _CGROUPS, Status.MEMORY_LIMIT, needs_supervisor=True),
    Trial("Output is limited", "output", _RUNTIME, Status.OUTPUT_LIMIT),
    Trial("No file reaches the next call", "leftover", _RUNTIME),
)
ISOLATION = (
    Trial("Disk space is limited", "disk", _RUNTIME, Status.OUTPUT_LIMIT),
    Trial("Threads and processes are limited", "threads", _CGROUPS),
    Trial("The host's files are hidden", "host_file", _RUNTIME),
    Trial("The host's environment is hidden", "environment", _RUNTIME),
    Trial("There is no network", "network", _RUNTIME),
    Trial("A solver is not root, and the root is read-only", "privileges", _RUNTIME),
    Trial("The supervisor is out of reach", "supervisor", _RUNTIME),
)


def examine(sandbox: Sandbox, languages: Sequence[Language] = tuple(Language)) -> Iterator[Finding]:
    python = _self_test(sandbox, Language.PYTHON)
    yield python
    if python.health is not Health.OK:
        return
    trials = LIMITS if sandbox.name == "none" else LIMITS + ISOLATION
    yield from try_all(sandbox, trials)
    if sandbox.name == "none":
        yield Finding("Isolation", Health.SKIPPED, "`none` has none: run only your own code in it.")
    for language in languages:
        if language is not Language.PYTHON:
            yield _self_test(sandbox, language)


def try_all(sandbox: Sandbox, trials: Sequence[Trial]) -> Iterator[Finding]:
    program = Program(Language.PYTHON, {"doctor.py": _SOLVERS.encode()})
    with _bait() as host, sandbox.open(program, _MEMORY_MB) as session:
        for trial in trials:
            if trial.needs_supervisor and isinstance(sandbox, PortableSandbox):
                yield Finding(trial.title, Health.SKIPPED, "This needs Linux or Docker.")
            else:
                yield _try(session, trial, host)


@contextmanager
def _bait() -> Iterator[dict[str, object]]:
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
        return Finding(trial.title, Health.FAILED, f"{error} {trial.remedy}")
    if run.status is trial.status and (run.crash or run.answer is True):
        return Finding(trial.title, Health.OK)
    seen = run.crash.message if run.crash else "The solver was not stopped."
    return Finding(trial.title, Health.FAILED, f"{seen} {trial.remedy}")


def _self_test(sandbox: Sandbox, language: Language) -> Finding:
    declaration = LANGUAGES[language]
    title = f"{declaration.title} runs and traces"
    try:
        with sandbox.open(Program(language, declaration.self_test), 256) as session:
            run = session.run(Call("first", SELF_TEST, [7], 10, 256, max_events=5))
    except NoToolchain as error:
        return Finding(title, Health.SKIPPED, str(error))
    except JudgeError as error:
        return Finding(title, Health.FAILED, str(error))
    if fault := _fault(run):
        return Finding(title, Health.FAILED, f"{fault} Reinstall it, or build the image again.")
    return Finding(title, Health.OK)


def _fault(run: Run) -> str:
    if run.crash:
        return f"{run.crash.message} {run.crash.detail or run.output}".strip()
    if run.answer != [7] or [event[:2] for event in run.events] != [(0, 7)]:
        return "Its answer or its trace arrived changed."
    return ""
