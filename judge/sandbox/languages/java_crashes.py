"""Words the crash that `Runner.java` reports. The solver may have forged the report."""

from typing import Any

from judge.core.messages import NO_MESSAGE, Message
from judge.sandbox import crashes
from judge.sandbox.inside import limits
from judge.sandbox.inside.values import text
from judge.sandbox.languages import compiled
from judge.sandbox.protocol import Crash, Program

_HINTS = {
    "NullPointerException": "java.null_hint",
    "ArrayIndexOutOfBoundsException": "java.index_hint",
    "IndexOutOfBoundsException": "java.index_hint",
    "StringIndexOutOfBoundsException": "java.index_hint",
    "ConcurrentModificationException": "java.modified_hint",
    "UnsupportedOperationException": "java.unmodifiable_hint",
    "NoSuchElementException": "java.no_element_hint",
    "FileNotFoundException": "java.file_hint",
    "NoSuchFileException": "java.file_hint",
    "SocketException": "crash.network_hint",
    "StackOverflowError": "compiled.stack_overflow_hint",
}


def read_crash(said: dict[str, Any], program: Program) -> Crash:
    common = crashes.read_crash(said, program)
    match said:
        case {"entry": str(entry), "classes": list(classes)}:
            names = [text(str(name), 100) for name in classes[:10]]
            ambiguous = Message("crash.ambiguous", entry=text(entry, 100), files=names)
            return Crash(ambiguous, Message("java.ambiguous_hint"))
        case {"exit": True}:
            message, hint = Message("java.exit"), Message("crash.exit_hint")
        case {"exception": str(name), "text": str(reason)}:
            message, hint = _explain(text(name, 100).rpartition(".")[2], text(reason, 300))
        case _:
            return common
    if common.frames:
        frame = common.frames[-1]
        message = Message("crash.at", file=frame.file, line=frame.line, what=message)
    return Crash(message, hint, common.frames)


def _explain(name: str, reason: str) -> tuple[Message, Message]:
    if reason.endswith(compiled.UNWRITTEN):
        function = reason.removesuffix(compiled.UNWRITTEN).strip()
        return Message("java.not_written", function=function), Message("java.not_written_hint")
    hint = Message(_HINTS[name]) if name in _HINTS else NO_MESSAGE
    if name == "StackOverflowError":
        return Message("java.stack_overflow"), hint
    if "native thread" in reason:
        hint = Message("crash.processes_hint", limit=limits.PROCESSES)
    code = "compiled.exception_with_text" if reason else "compiled.exception"
    return Message(code, name=name, text=reason), hint
