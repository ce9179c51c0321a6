"""Reads what came out of a solver's process. Nothing in it is trusted."""

import signal
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from judge.core.messages import NO_MESSAGE, Message, sentences
from judge.core.runs import Status
from judge.core.terms import Language
from judge.sandbox.crashes import read_bad_output, read_course_fault
from judge.sandbox.inside import limits
from judge.sandbox.inside.records import READY
from judge.sandbox.inside.values import TooLarge, plain, text, untagged
from judge.sandbox.languages.declaration import Declaration
from judge.sandbox.protocol import Call, Crash, Place, Program, Run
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
    loading_seconds: float = 0.0
    asleep_seconds: float = 0.0

    @property
    def used_seconds(self) -> float:
        """All its CPU time and sleep."""
        return self.loading_seconds + (self.cpu_seconds or 0.0) + self.asleep_seconds

    def printed_text(self) -> str:
        return self.printed.decode(errors="replace").replace("\0", "\ufffd").replace("\r\n", "\n")


def read_run(outcome: Outcome, call: Call, program: Program, language: Declaration) -> Run:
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
    given = records.values.get(b"program_input")
    bad_output = read_bad_output(records.values.get(b"bad_output"), program)
    printed = outcome.printed_text()
    crash = language.read_crash(said, program)
    intact = loaded and not records.garbled
    full = (
        call.watch or call.count_lines or (call.cut_off and len(records.events) == call.max_events)
    )
    if intact and b"answer" in records.values:
        status = Status.RETURNED
    elif intact and b"cut" in records.values and full:
        status = Status.CUT_OFF
    else:
        status = Status.RUNTIME_ERROR
        if b"wrong_signature" in records.values:
            signature = language.signature(call.entry, call.signature)
            crash = Crash(
                Message("compiled.wrong_signature", entry=call.entry),
                Message("compiled.wrong_signature_hint", signature=signature),
            )
        elif not crash.message:
            said_limit, explained = language.explain_exit(printed, program)
            limit = limit or said_limit
            # Under an adapter, the program that crashed is a child of the call's process.
            code = said["exit_code"] if type(said.get("exit_code")) is int else outcome.exit_code
            crash = explained or Crash(*_explain_exit_code(code), crash.frames)
        limit = limit or str(said.get("limit"))
    compiled = program.language is not Language.PYTHON
    if bad_output:
        answer, changed = {"$repr": "?"}, {}
    elif compiled and call.signature.empty_is_none and answer in ([], {}):
        answer = None

    cpu_seconds = outcome.cpu_seconds
    if cpu_seconds is None:
        reported = records.values.get(b"seconds")
        cpu_seconds = reported if type(reported) is float and 0 <= reported < 1e6 else 0.0
        limit = limit or ("cpu" if cpu_seconds > call.cpu_seconds else "")
    # Printing without searching is a flood, even where time runs out first.
    if limit == "cpu" and outcome.printed_bytes > limits.MB // 4 + 1000 * tries:
        limit = "printed"
    if passed := _limit_passed(limit, call, loaded):
        status, message, hint = passed
        if crash.frames:
            # While loading, the line to move is the one outside all functions.
            frame = crash.frames[-1 if loaded else 0]
            message = sentences(message, Message("run.was_at", file=frame.file, line=frame.line))
        crash = Crash(message, hint, crash.frames)

    crash = read_course_fault(said, program) or crash
    if status.failed and not crash.frames and records.events and tries == len(records.events):
        last = records.events[-1]
        if last.file in program.files:
            place = Message("run.last_try", file=last.file, line=last.line)
            crash = replace(crash, hint=sentences(crash.hint, place))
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
        profile=_profile(records.values.get(b"profile")),
        loading_seconds=outcome.loading_seconds if loaded else outcome.used_seconds,
        asleep_seconds=outcome.asleep_seconds if loaded else 0.0,
        changed=changed if status is Status.RETURNED else {},
        domain_changes=records.domain_changes if call.domains else {},
        program_input=text(given, _OUTPUT_SHOWN) if isinstance(given, str) else "",
        bad_output=bad_output if status is Status.RETURNED else None,
    )


def _profile(sent: object) -> dict[Place, int]:
    found: Counter[Place] = Counter()
    for row in sent if isinstance(sent, list) else ():
        if isinstance(row, list) and len(row) == 4 and isinstance(row[0], str):
            found[Place(text(row[0]), count(row[1]), count(row[2]))] += count(row[3])
    return found


def _data(sent: object, call: Call) -> Any:
    if call.signature.exact_types:
        return untagged(plain(sent, 2 * limits.ANSWER_DEPTH + 4))  # A tag is one more level.
    return plain(sent, limits.ANSWER_DEPTH + 1)


def _changed(sent: object, call: Call) -> dict[str, Any]:
    names = [parameter.name for parameter in call.signature.parameters if parameter.in_place]
    if not isinstance(sent, list):
        return {}
    return {name: _data(value, call) for name, value in zip(names, sent, strict=False)}


def _explain_exit_code(exit_code: int) -> tuple[Message, Message]:
    if exit_code in (-signal.SIGSEGV, 0xC0000005, 0xC00000FD):
        return Message("run.segmentation_fault"), Message("run.segmentation_fault_hint")
    if exit_code < 0 and -exit_code in set(signal.Signals) and exit_code != -9:
        return Message("run.signal", name=signal.Signals(-exit_code).name), NO_MESSAGE
    return Message("run.ended_early"), Message("run.ended_early_hint")


def _limit_passed(limit: str, call: Call, loaded: bool) -> tuple[Status, Message, Message] | None:
    """The status, the message and the hint, if `limit` names one."""
    known: dict[str, tuple[Status, dict[str, float]]] = {
        "cpu": (Status.TIME_LIMIT, {"seconds": call.cpu_seconds}),
        "asleep": (Status.TIME_LIMIT, {}),
        "memory": (Status.MEMORY_LIMIT, {"megabytes": call.memory_mb}),
        "printed": (Status.OUTPUT_LIMIT, {}),
        "records": (
            Status.OUTPUT_LIMIT,
            {"items": limits.ANSWER_ITEMS, "megabytes": limits.RECORD_BYTES // limits.MB},
        ),
        "disk": (
            Status.OUTPUT_LIMIT,
            {"files": limits.SCRATCH_FILES, "megabytes": limits.SCRATCH_BYTES // limits.MB},
        ),
        "processes": (Status.RUNTIME_ERROR, {}),
    }
    if limit not in known:
        return None
    status, values = known[limit]
    if status is Status.TIME_LIMIT and not loaded:
        limit, values = "loading", {"seconds": limits.IMPORT_CPU_SECONDS}
    return status, Message(f"run.limit_{limit}", **values), Message(f"run.limit_{limit}_hint")
