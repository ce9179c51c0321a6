"""Reads what came out of a solver's process. Nothing in it is trusted."""

import signal
from dataclasses import dataclass, field, replace
from typing import Any

from judge.core.errors import JudgeError
from judge.core.terms import Language
from judge.sandbox.inside import limits
from judge.sandbox.inside.records import READY
from judge.sandbox.inside.values import TooLarge, plain, text, untagged
from judge.sandbox.languages.declaration import Declaration
from judge.sandbox.protocol import Call, Crash, Frame, Program, Run, Status
from judge.sandbox.records import Records, count

_OUTPUT_SHOWN = 4000
_WATCHED_DEPTH = 16


@dataclass(frozen=True)
class Outcome:
    """How one process ended, and the bytes that it wrote."""

    exit_code: int
    limit: str
    """The limit that it passed, if any."""
    cpu_seconds: float | None
    """None where only the process itself can tell."""
    peak_bytes: int
    printed_bytes: int
    records: bytes = field(repr=False)
    printed: bytes = field(repr=False)
    """Of a long text, the start and the end."""

    def printed_text(self) -> str:
        return self.printed.decode(errors="replace").replace("\0", "\ufffd").replace("\r\n", "\n")


def read_run(outcome: Outcome, call: Call, program: Program, language: Declaration) -> Run:
    if outcome.limit == "starved":
        raise JudgeError("This machine is too busy to run a solver. Try again with fewer jobs.")
    loaded = outcome.records.startswith(READY)
    limit, answer, watched, changed = outcome.limit, None, None, {}
    try:
        records = Records(outcome.records, call.max_events)
        answer = _data(records.values.get(b"answer"), call)
        changed = _changed(records.values.get(b"changed"), call)
        watched = plain(records.values.get(b"watched"), _WATCHED_DEPTH) if call.watch else None
    except TooLarge:
        records, limit = Records(b"", 0), limit or "records"
    tries = max(len(records.events), count(records.values.get(b"tries"), 2**53))

    said = records.values.get(b"crash")
    said = said if isinstance(said, dict) else {}
    printed = outcome.printed_text()
    crash = _crash(said, program)
    intact = loaded and not records.garbled
    full = call.watch or (call.cut_off and len(records.events) == call.max_events)
    if intact and b"answer" in records.values:
        status = Status.RETURNED
    elif intact and b"cut" in records.values and full:
        status = Status.CUT_OFF
    else:
        status = Status.RUNTIME_ERROR
        if b"wrong_signature" in records.values:
            signature = language.signature(call.entry, call.signature)
            crash = Crash(
                f"{call.entry} does not take this problem's arguments, or returns nothing.",
                f"Define it as `{signature}`.",
            )
        elif not crash.message:
            said_limit, death = language.explain_death(printed, program)
            limit = limit or said_limit
            crash = death or Crash(*_death(outcome.exit_code), crash.frames)
        limit = limit or str(said.get("limit"))
    compiled = program.language is not Language.PYTHON
    if compiled and call.signature.empty_is_none and answer in ([], {}):
        answer = None

    cpu_seconds = outcome.cpu_seconds
    if cpu_seconds is None:
        reported = records.values.get(b"seconds")
        cpu_seconds = reported if type(reported) is float and 0 <= reported < 1e6 else 0.0
        limit = limit or ("cpu" if cpu_seconds > call.cpu_seconds else "")
    # Printing without searching is a flood, even where time runs out first.
    if limit == "cpu" and outcome.printed_bytes > limits.MB // 4 + 1000 * tries:
        limit = "printed"
    if passed := _passed(limit, call, loaded):
        status, message, hint = passed
        if crash.frames:
            # While loading, the line to move is the one outside all functions.
            frame = crash.frames[-1 if loaded else 0]
            message += f" It was at {frame.file}, line {frame.line}."
        crash = Crash(message, hint, crash.frames)

    if status.failed and not crash.frames and records.events and tries == len(records.events):
        last = records.events[-1]
        if last.file in program.files:
            place = f"The last try was traced at {last.file}, line {last.line}."
            crash = replace(crash, hint=f"{crash.hint} {place}".lstrip())
    return Run(
        status=status if loaded else Status.LOAD_ERROR,
        answer=answer if status is Status.RETURNED else None,
        events=records.events,
        tries=tries,
        cpu_seconds=cpu_seconds if loaded else 0.0,
        peak_memory_mb=outcome.peak_bytes / limits.MB,
        output=printed[:_OUTPUT_SHOWN],
        crash=crash if status.failed else None,
        watched=watched,
        changed=changed if status is Status.RETURNED else {},
        domain_changes=records.domain_changes if call.domains else {},
    )


def _data(sent: object, call: Call) -> Any:
    if call.signature.exact_types:
        return untagged(plain(sent, 2 * limits.ANSWER_DEPTH + 4))  # A tag is one more level.
    return plain(sent, limits.ANSWER_DEPTH + 1)


def _changed(sent: object, call: Call) -> dict[str, Any]:
    names = [parameter.name for parameter in call.signature.parameters if parameter.in_place]
    if not isinstance(sent, list):
        return {}
    return {name: _data(value, call) for name, value in zip(names, sent, strict=False)}


def _crash(said: dict[str, Any], program: Program) -> Crash:
    def words(key: str) -> str:
        return text(said[key]) if isinstance(said.get(key), str) else ""

    frames = []
    for frame in said["frames"][-20:] if isinstance(said.get("frames"), list) else ():
        match frame:
            case [str(file), int(line), str(function)] if file in program.files and count(line):
                frames.append(Frame(file, line, text(function, 100)))
    return Crash(words("message"), words("hint"), tuple(frames), words("detail"))


def _death(exit_code: int) -> tuple[str, str]:
    if exit_code in (-signal.SIGSEGV, 0xC0000005, 0xC00000FD):
        return (
            "The program crashed with a segmentation fault.",
            "Look for an index out of range, a bad pointer, a missing `return`, or a recursion "
            "that does not end.",
        )
    if exit_code < 0 and -exit_code in set(signal.Signals) and exit_code != -9:
        return f"The program was ended by the signal {signal.Signals(-exit_code).name}.", ""
    return (
        "The program ended, or cut its line to the judge, before your function returned.",
        "Return the answer. Do not exit, and leave alone files that you did not open.",
    )


def _passed(limit: str, call: Call, loaded: bool) -> tuple[Status, str, str] | None:
    if limit in ("cpu", "asleep") and not loaded:
        return (
            Status.TIME_LIMIT,
            f"Loading your program did not finish within {limits.IMPORT_CPU_SECONDS:g} s.",
            "Code outside your functions runs before every case. In Python, move it under "
            '`if __name__ == "__main__":`.',
        )
    return {
        "cpu": (
            Status.TIME_LIMIT,
            f"The call used more than its {call.cpu_seconds:g} s of CPU time.",
            "Look for a loop that never ends, or a search that prunes too little.",
        ),
        "asleep": (
            Status.TIME_LIMIT,
            "The call ran out of time while sleeping or waiting.",
            "Remove calls of sleep, and anything that waits for input or for another thread.",
        ),
        "memory": (
            Status.MEMORY_LIMIT,
            f"The call used more than its {call.memory_mb} MB of memory.",
            "Look for a list that keeps growing, or copies that are never released.",
        ),
        "printed": (
            Status.OUTPUT_LIMIT,
            "The call printed far too much.",
            "Remove the printing from your loops; only the returned value is graded.",
        ),
        "records": (
            Status.OUTPUT_LIMIT,
            f"The answer or the trace is too large (over {limits.ANSWER_ITEMS:,} items or "
            f"{limits.RECORD_BYTES // limits.MB} MB).",
            "Return only the solutions, and give trace only a variable and a value.",
        ),
        "disk": (
            Status.OUTPUT_LIMIT,
            f"The call wrote over {limits.SCRATCH_BYTES // limits.MB} MB or "
            f"{limits.SCRATCH_FILES:,} files.",
            "A solver needs no files; only the returned value is graded.",
        ),
        "processes": (
            Status.RUNTIME_ERROR,
            "The call started too many processes.",
            "Search in one process: the CPU time of all is added up, so more gain nothing.",
        ),
    }.get(limit)
