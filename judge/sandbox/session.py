"""Builds one program and calls it, whatever runs the processes."""

import difflib
import re
import time
from dataclasses import asdict, replace
from typing import Any, Protocol

from judge.core.errors import JudgeError
from judge.core.messages import Message, sentences
from judge.core.runs import Status
from judge.core.signature import Parameter, Signature
from judge.core.terms import Language
from judge.sandbox.course_code import Combined
from judge.sandbox.faults import Damaged, Lost, message_of
from judge.sandbox.inside import limits
from judge.sandbox.inside.records import REJECTED
from judge.sandbox.languages import LANGUAGES
from judge.sandbox.languages.data_files import data_files
from judge.sandbox.languages.declaration import SELF_TEST, Build
from judge.sandbox.outcome import Outcome, read_run
from judge.sandbox.protocol import Call, Crash, Frame, Program, Run, Starved

_COMPILER_FAULT = re.compile(r"(?m)^(?:\./)*(.+?):(\d{1,9}):(?:\d+:)? (?!note|warning| )(.+)")
# How g++ reports that a program that it started was killed. It then exits as for any error.
_COMPILER_KILLED = re.compile(
    r"(?m)^[\w+.-]+: (?:fatal|internal compiler) error: "
    r"(?:Killed|Terminated|\S+ terminated with signal (?:9|15))\b"
)
_KILLED = (-9, -15)
_RECHECK_SECONDS = 10


class Executor(Protocol):
    """Runs the jobs of `judge.sandbox.inside.jobs`, and keeps what a build makes."""

    @property
    def precompiled(self) -> str:
        """Where the jobs find the language's precompiled files."""

    def execute(
        self, job: dict[str, Any], cpu_seconds: float, data: bytes, deadline: float
    ) -> Outcome: ...

    def check(self, thorough: bool) -> None:
        """Raise Damaged if the sandbox's files are, and JudgeError if its disk is full.

        A quick check compares sizes and modes; a thorough one reads every file.
        """

    def restart(self, repair: bool) -> None:
        """Start afresh after `Lost`, and with `repair` after `Damaged`."""


class ProgramSession:
    """A run that fails is reported only after the sandbox has been found sound."""

    def __init__(self, program: Program, executor: Executor) -> None:
        self._program = program
        self._language = LANGUAGES[program.language]
        self._combined = Combined(program)
        self._executor = executor
        self._built_for: tuple[Parameter, ...] | None = None
        self._built: Build | Crash = Build({})
        self._unloadable: dict[tuple[str, Signature], Run] = {}
        self._deadline = float("inf")
        self._build_seconds = 0.0
        self._has_answered = self._answered_while_damaged = False
        self._next_check = 0.0

    def run(self, call: Call) -> Run:
        # Loading comes before the input, so it would fail the same way every time.
        if known := self._unloadable.get((call.entry, call.signature)):
            return known
        self._deadline, self._build_seconds = call.deadline, 0.0
        try:
            run = self._checked_run(call)
        except Lost as fault:
            self._restart(fault)
            run = self._checked_run(call)
        self._has_answered = True
        if run.status is Status.LOAD_ERROR:
            self._unloadable[call.entry, call.signature] = replace(run, loading_seconds=0.0)
        return replace(run, loading_seconds=run.loading_seconds + self._build_seconds)

    def finish(self) -> None:
        """Raise JudgeError if a run may have met a damaged file.

        A solver can catch the error and return a wrong answer, so even runs that return count.
        """
        if self._has_answered:
            try:
                self._executor.check(thorough=False)
            except Damaged as fault:
                self._restart(fault)
            except Lost:
                pass  # It ended after its last run, which does that run no harm.
        if self._answered_while_damaged:
            raise JudgeError(Message("sandbox.damaged_meanwhile"))

    def repair(self) -> Message | None:
        """Read all the sandbox's files, and make them again if need be. Returns what was wrong."""
        try:
            self._executor.check(thorough=True)
        except Lost as fault:
            self._restart(fault)
            self._executor.check(thorough=True)
            return message_of(fault)
        return None

    def _restart(self, fault: Lost) -> None:
        damaged = isinstance(fault, Damaged)
        self._answered_while_damaged |= damaged and self._has_answered
        self._built_for, self._next_check = None, 0.0
        self._executor.restart(repair=damaged)
        if not damaged:
            # The supervisor imports modules ahead of the solver, and a damaged one can end it.
            try:
                self._executor.check(thorough=True)
            except Damaged as cause:
                self._restart(cause)

    def _checked_run(self, call: Call) -> Run:
        if not self._has_answered:
            self._executor.check(thorough=False)
        run = self._run(call)
        if run.status.failed:
            self._check_before_blaming()
        return run

    def _check_before_blaming(self) -> None:
        # A solver that fails mostly fails every call, and reading all files takes a while.
        if time.monotonic() >= self._next_check:
            self._executor.check(thorough=True)
            self._next_check = time.monotonic() + _RECHECK_SECONDS

    def _run(self, call: Call) -> Run:
        # An adapter is called as Python, whatever the language of the program that it runs.
        combined = self._combined
        compiled = combined.is_compiled and not combined.has_adapter
        if compiled and call.signature.python_only:
            raise JudgeError(Message("run.python_only", entry=call.entry))
        # A compiled program is built for the parameters of its calls; Python's serves any.
        parameters = call.signature.parameters if compiled else ()
        if self._built_for != parameters:
            self._built, self._built_for = self._build(call.signature), parameters
        if isinstance(self._built, Crash):
            return Run(Status.LOAD_ERROR, crash=self._built)
        if compiled and call.entry not in self._built.functions:
            return Run(Status.LOAD_ERROR, crash=self._missing(call, self._built))
        data = (self._language if compiled else LANGUAGES[Language.PYTHON]).encode(call)
        if len(data) > limits.INPUT_BYTES:
            raise JudgeError(
                Message("run.input_too_large", megabytes=limits.INPUT_BYTES // limits.MB)
            )
        job = {
            "job": "call",
            "entry": call.entry,
            "parameters": call.signature.parameter_list,
            "argument_count": len(call.arguments),
            "memory_mb": self._language.memory_mb(call.memory_mb),
            "runtime": self._runtime_command(call),
            "in_place": [i for i, each in enumerate(call.signature.parameters) if each.in_place],
            "exact_types": call.signature.exact_types,
            "domains": call.domains,
            "watch": call.watch is not None,
            "count_lines": call.count_lines,
            "sample": call.sample,
            "random_seed": call.random_seed,
            "data": data_files(combined.program) if compiled else {},
            "course": combined.settings,
        }
        outcome = self._execute(job, call.cpu_seconds, data)
        return read_run(outcome, call, self._program, self._language)

    def _runtime_command(self, call: Call) -> list[str]:
        runtime = self._language.runtime
        return list(runtime.command(self._executor.precompiled, call.memory_mb)) if runtime else []

    def _execute(self, job: dict[str, Any], cpu_seconds: float, data: bytes) -> Outcome:
        job["environment"] = dict(self._language.environment)
        outcome = self._executor.execute(job, cpu_seconds, data, self._deadline)
        if _was_killed(job, outcome):
            outcome = self._executor.execute(job, cpu_seconds, data, self._deadline)
        # A solver can kill itself, but a build runs none of its code.
        if outcome.limit == "host" or (job["job"] == "build" and _was_killed(job, outcome)):
            raise JudgeError(Message("sandbox.killed_by_host"))
        if outcome.limit == "starved":
            raise Starved(self._build_seconds + outcome.used_seconds)
        return outcome

    def _build(self, signature: Signature) -> Build | Crash:
        build = self._combined.build(signature, self._executor.precompiled)
        if isinstance(build, Crash):
            return build
        outcome = self._compile(build)
        self._build_seconds = outcome.used_seconds
        if not outcome.exit_code and not outcome.limit:
            if self._program.packages:
                self._import_packages()
            return build
        # Blame the student only if the toolchain is whole and can build something.
        self._check_before_blaming()
        self_test = Program(self._program.language, self._language.self_test)
        precompiled = self._executor.precompiled
        control = self._compile(self._language.build(self_test, SELF_TEST, precompiled))
        if control.exit_code or control.limit:
            title, output = self._language.title, control.printed_text()[-2000:].rstrip()
            raise JudgeError(Message("compiled.toolchain_broken", language=title, output=output))
        if outcome.exit_code == REJECTED and not outcome.limit:
            return self._compiler_faults(outcome.printed_text())
        message = Message(
            "compiled.over_limits",
            seconds=limits.BUILD_CPU_SECONDS,
            memory_mb=self._language.build_memory_mb,
            output_mb=limits.RECORD_BYTES // limits.MB,
        )
        return Crash(message, Message("compiled.over_limits_hint"))

    def _import_packages(self) -> None:
        """Once for all calls. It runs none of the student's code, so no failure is theirs."""
        seconds, memory_mb = limits.PACKAGES_CPU_SECONDS, limits.PACKAGES_MB
        outcome = self._execute({"job": "packages", "memory_mb": memory_mb}, seconds, b"")
        if outcome.exit_code or outcome.limit:
            self._executor.check(thorough=True)
            raise JudgeError(
                Message("packages.import_over_limits", seconds=seconds, memory_mb=memory_mb)
                if outcome.limit
                else Message("packages.import_failed", output=outcome.printed_text()[-2000:])
            )

    def _compile(self, build: Build) -> Outcome:
        job = {
            "job": "build",
            "files": dict(build.files),
            "adapter_files": dict(build.adapter_files),
            "commands": [list(command) for command in build.commands],
            "unless_present": {path: list(each) for path, each in build.unless_present.items()},
            "memory_mb": self._language.build_memory_mb,
            "trusted": list(self._program.trusted),
        }
        return self._execute(job, limits.BUILD_CPU_SECONDS, b"")

    def _compiler_faults(self, printed: str) -> Crash:
        files = self._program.files
        faults = [
            # An unclosed brace is reported in the lines that the judge appends.
            (Frame(file, max(1, min(int(line), len(files[file].splitlines())))), reason)
            for file, line, reason in _COMPILER_FAULT.findall(printed)
            if file in files
        ]
        message = Message("compiled.does_not_compile")
        if faults:
            frame, reason = faults[0]
            reason = reason.removeprefix("error: ")[:300]
            message = Message(
                "compiled.line_does_not_compile", file=frame.file, line=frame.line, reason=reason
            )
        frames = tuple(dict.fromkeys(frame for frame, _ in faults))[:10]
        hint = Message("compiled.does_not_compile_hint")
        return Crash(message, hint, frames, printed[:6000])

    def _missing(self, call: Call, build: Build) -> Crash:
        signature = self._language.signature(call.entry, call.signature)
        hint = Message("compiled.no_function_hint", signature=signature)
        names = {name.lower(): place for name, place in build.functions.items()}
        close = [
            names[name] for name in difflib.get_close_matches(call.entry.lower(), names, 1, 0.7)
        ]
        for place in close:
            hint = sentences(Message("compiled.did_you_mean", **asdict(place)), hint)
        message = Message("compiled.no_function", entry=call.entry)
        return Crash(message, hint, tuple(close))


def _was_killed(job: dict[str, Any], outcome: Outcome) -> bool:
    """Whether something other than the supervisor killed the job's process, or its compiler."""
    if outcome.limit:
        return outcome.limit == "host"
    if job["job"] == "build" and outcome.exit_code == REJECTED:
        return bool(_COMPILER_KILLED.search(outcome.printed_text()))
    return outcome.exit_code in _KILLED
