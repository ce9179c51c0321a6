"""Words the crash that a Python solver's process reports. The solver may have forged the report."""

import string
from typing import Any

from judge.core.messages import NO_MESSAGE, Message, Value, sentences, wordings
from judge.sandbox.inside.values import text
from judge.sandbox.protocol import Crash, Frame, Program
from judge.sandbox.records import count

_FRAMES_KEPT = 20
_HINTS_KEPT = 3
_VALUE_CHARACTERS = 400
_LIST_ITEMS = 100


def read_crash(said: dict[str, Any], program: Program) -> Crash:
    """`said` is as `judge.sandbox.inside.crashes` makes it. Without a cause there is no message."""
    frames = []
    for frame in _items(said.get("frames"))[-_FRAMES_KEPT:]:
        match frame:
            case [str(file), int(line), str(function)] if file in program.files and count(line):
                frames.append(Frame(file, line, text(function, 100)))
    message = NO_MESSAGE
    if "cause" in said:
        message = _message(said["cause"]) or Message("crash.unknown")
        if frames and said.get("at_last_frame"):
            message = Message("crash.at", file=frames[-1].file, line=frames[-1].line, what=message)
    hint = sentences(*map(_message, _items(said.get("hints"))[:_HINTS_KEPT]))
    detail = text(said["detail"]) if isinstance(said.get("detail"), str) else ""
    return Crash(message, hint, tuple(frames), detail)


def read_course_fault(said: dict[str, Any], program: Program) -> Crash | None:
    match said.get("course_fault"):
        case [str(file), int(line), str(error)] if program.course:
            code, error = "adapter.failed" if error else "adapter.stopped", text(error, 400)
            message = Message(code, file=text(file, 100), line=count(line), error=error)
            return Crash(message, Message("adapter.failed_hint"), in_course_code=True)
    return None


def read_bad_output(sent: object, program: Program) -> Crash | None:
    match sent:
        case [str(reason), "", is_silent] if program.course:
            message = Message("adapter.bad_output", reason=text(reason, _VALUE_CHARACTERS))
            hint = "adapter.no_output_hint" if is_silent else "adapter.bad_output_hint"
            return Crash(message, Message(hint))
        case [str(), str(name), _] if program.course:
            message = Message("adapter.file_not_written", name=text(name, 100))
            return Crash(message, Message("adapter.file_not_written_hint"))
    return None


def _message(sent: object) -> Message:
    """Empty unless it is a code of `crash.toml` with every value that its words need."""
    match sent:
        case [str(code), dict(values)] if code.startswith("crash."):
            wording = wordings("crash").get(code.removeprefix("crash."))
            if isinstance(wording, str):
                names = [name for _, name, _, _ in string.Formatter().parse(wording) if name]
                try:
                    return Message(code, **{name: _value(values[name]) for name in names})
                except (KeyError, TypeError, ValueError):
                    pass
    return NO_MESSAGE


def _value(sent: object) -> Value:
    if isinstance(sent, str):
        return text(sent, _VALUE_CHARACTERS)
    if isinstance(sent, list) and all(isinstance(item, str) for item in sent):
        return [text(item, 100) for item in sent[:_LIST_ITEMS]]
    if type(sent) is int:
        return count(sent)
    raise TypeError


def _items(sent: object) -> list[Any]:
    return sent if isinstance(sent, list) else []
