"""Builds one program and calls it, whatever runs the processes."""

import re
from typing import Any, Protocol

from judge.errors import JudgeError
from judge.problems.terms import Kind
from judge.sandbox.inside import limits
from judge.sandbox.inside.records import REJECTED
from judge.sandbox.languages import LANGUAGES
from judge.sandbox.outcome import Outcome, read_run
from judge.sandbox.protocol import Call, Crash, Frame, Program, Run, Status

_PARAMETERS = {Kind.COLORING: "neighbors, colors", Kind.QUEENS: "n"}
_COMPILER_FAULT = re.compile(r"(?m)^(?:\./)?(.+?):(\d+):(?:\d+:)? (?!note|warning| )(.+)")
_KILLED = -9


class Lost(JudgeError):
    """The supervisor is gone. A new one may do better."""


class Executor(Protocol):
    """Runs the jobs of `judge.sandbox.inside.jobs`, and keeps what a build makes."""

    @property
    def kit(self) -> str:
        """Where the jobs find the toolchain's kit."""

    def execute(self, request: dict[str, Any], data: bytes = b"") -> Outcome: ...

    def restart(self) -> None:
        """Start afresh after `Lost`."""


class ProgramSession:
    def __init__(self, program: Program, executor: Executor) -> None:
        self._program = program
        self._language = LANGUAGES[program.language]
        self._executor = executor
        self._built: Kind | None = None
        self._rejection: Crash | None = None
        self._unloadable: dict[tuple[str, Kind], Run] = {}

    def run(self, call: Call) -> Run:
        # Loading comes before the input, so it would fail the same way every time.
        if known := self._unloadable.get((call.entry, call.kind)):
            return known
        try:
            run = self._run(call)
        except Lost:
            self._built = None
            self._executor.restart()
            run = self._run(call)
        if run.status is Status.LOAD_ERROR:
            self._unloadable[call.entry, call.kind] = run
        return run

    def _run(self, call: Call) -> Run:
        if self._built is not call.kind:
            self._built, self._rejection = None, self._build(call.kind)
            self._built = call.kind
        if self._rejection:
            return Run(Status.LOAD_ERROR, crash=self._rejection)
        data = self._language.encode(call)
        if len(data) > limits.INPUT_BYTES:
            raise JudgeError(f"A case's input is over {limits.INPUT_BYTES // limits.MB} MB.")
        request = {
            "job": "call",
            "entry": str(call.entry),
            "kind": call.kind.value,
            "parameters": _PARAMETERS[call.kind],
            "input_bytes": len(data),
            "cpu_seconds": call.cpu_seconds,
            "memory_mb": call.memory_mb,
            "max_events": call.max_events,
            "cut_off": call.cut_off,
            "watch": call.watch,
            "environment": dict(self._language.environment),
        }
        request["arguments"] = [request["entry"], str(call.max_events), str(int(call.cut_off))]
        outcome = self._executor.execute(request, data)
        if outcome.exit_code == _KILLED and not outcome.limit:
            # Perhaps from outside, which would be no fault of the solver's.
            outcome = self._executor.execute(request, data)
        return read_run(outcome, call, self._program, self._language)

    def _build(self, kind: Kind) -> Crash | None:
        build = self._language.build(self._program, kind, self._executor.kit)
        if isinstance(build, Crash):
            return build
        memory_mb = self._language.build_memory_mb
        outcome = self._executor.execute(
            {
                "job": "build",
                "files": dict(build.files),
                "commands": [list(command) for command in build.commands],
                "environment": dict(self._language.environment),
                "cpu_seconds": limits.BUILD_CPU_SECONDS,
                "memory_mb": memory_mb,
            }
        )
        printed = outcome.printed_text()
        if outcome.limit not in ("", "starved"):
            return Crash(
                f"Compiling your program passed a limit ({limits.BUILD_CPU_SECONDS:g} s, "
                f"{memory_mb} MB of memory, {limits.RECORD_BYTES // limits.MB} MB of output).",
                "Look for a huge array, constant or template, or an include that never ends.",
            )
        if outcome.exit_code == REJECTED and build.commands:
            return self._compiler_faults(printed)
        if outcome.exit_code or outcome.limit:
            raise JudgeError(
                f"The {self._language.title} toolchain failed in the sandbox; "
                f"`judge doctor` may say why.\n{printed[-2000:]}"
            )
        return None

    def _compiler_faults(self, printed: str) -> Crash:
        faults = [
            (Frame(file, int(line[:9])), reason)
            for file, line, reason in _COMPILER_FAULT.findall(printed)
            if file in self._program.files
        ]
        message = "Your program does not compile."
        if faults:
            frame, reason = faults[0]
            message = f"{frame.file}, line {frame.line} does not compile: {reason[:300]}"
        frames = tuple(dict.fromkeys(frame for frame, _ in faults))[:10]
        hint = "Mend the first error first: later ones often follow from it."
        return Crash(message, hint, frames, printed[:6000])
