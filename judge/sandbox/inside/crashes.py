"""Says in a student's words why a Python call failed."""

from __future__ import annotations

import errno

from . import limits
from .importer import Unreadable
from .values import TooLarge, short_repr, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container
    from types import FrameType
    from typing import Any

    Crash = dict[str, Any]

_MAIN_GUARD = 'Move code that tries out your solver under `if __name__ == "__main__":`.'
_FRAMES_KEPT = 12


def stack(frame: FrameType | None, files: Container[str]) -> list[list[Any]]:
    places = []
    while frame:
        places.append((frame, frame.f_lineno))
        frame = frame.f_back
    return _own_lines(places[::-1], files)


def _own_lines(places: list[tuple[FrameType, int]], files: Container[str]) -> list[list[Any]]:
    lines: list[list[Any]] = []
    for frame, line in places:
        code = frame.f_code
        place = [code.co_filename, line or code.co_firstlineno, code.co_name]
        if code.co_filename in files and lines[-1:] != [place]:
            lines.append(place)
    return lines[:1] + lines[1:][1 - _FRAMES_KEPT :]


def explain(error: BaseException, files: Container[str], loading: bool) -> Crash:
    if isinstance(error, Unreadable):
        crash: Crash = error.args[0]
        return crash
    if isinstance(error, TooLarge):
        return {"limit": "records"}
    places, traceback = [], error.__traceback__
    while traceback:
        places.append((traceback.tb_frame, traceback.tb_lineno))
        traceback = traceback.tb_next
    frames = _own_lines(places, files)
    if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        return {"limit": "memory", "frames": frames}
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG):
        return {"limit": "disk", "frames": frames}
    what, hint = _cause(error, frames)
    if loading and frames and not isinstance(error, ImportError):
        hint = f"{hint} This happened while your file was imported. {_MAIN_GUARD}".lstrip()
    where = f"{frames[-1][0]}, line {frames[-1][1]}: " if frames else ""
    return {"message": where + what, "hint": hint, "frames": frames}


def _cause(error: BaseException, frames: list[list[Any]]) -> tuple[str, str]:
    try:
        said = text(str(error), 300)
    except Exception:
        said = ""
    raised = f"{type(error).__name__}: {said}" if said else type(error).__name__
    if isinstance(error, SystemExit):
        code = "" if error.code is None else short_repr(error.code)
        return f"sys.exit({code}) ended the program.", "Return the answer instead of exiting."
    if isinstance(error, EOFError):
        return (
            "input() was called, but there is no keyboard to read from.",
            "Everything that your function needs is in its arguments.",
        )
    if isinstance(error, RecursionError):
        return (
            "RecursionError: the recursion does not end.",
            "Check that there is a base case, and that each call comes closer to it.",
        )
    if isinstance(error, ModuleNotFoundError):
        return (
            f"{raised}.",
            "Only Python's standard library and the files that you submit can be imported.",
        )
    if isinstance(error, NotImplementedError) and frames:
        return f"{frames[-1][2]} is not written yet ({raised}).", "Replace the `raise` line."
    return raised, _hint(error, said)


def _hint(error: BaseException, said: str) -> str:
    if isinstance(error, NameError) and "'trace'" in said:
        return "Add `from judge_trace import trace` at the top of the file."
    if isinstance(error, TypeError) and "trace()" in said:
        return "Call it as trace(variable, value), or trace(variable, value, depth=level)."
    if isinstance(error, TypeError) and said.startswith("'module' object is not callable"):
        return "Import the function, not a module: for example `from judge_trace import trace`."
    if isinstance(error, BlockingIOError) or "can't start new thread" in said:
        return f"A solver may have {limits.PROCESSES} threads and processes at most."
    if isinstance(error, OSError):
        return "A solver has no network, and no files but those that you submit."
    if isinstance(error, RuntimeError) and "changed size during iteration" in said:
        return "Loop over a copy, such as list(values), when the loop removes or adds items."
    return ""


def missing(entry: str, survey: dict[str, Any], parameters: str) -> Crash:
    from difflib import get_close_matches

    for code in survey["code"].values():
        if isinstance(code, dict):
            return code  # It may well be in the file that could not be read.
    crash: Crash = {
        "message": f"No function named {entry} was found in your submission.",
        "hint": f"Define `def {entry}({parameters}):` at the top level of a file.",
    }
    names = {name.lower(): name for name in survey["places"]}
    if entry in survey["buried"]:
        file, line = survey["buried"][entry]
        crash["message"] = (
            f"{file}, line {line}: {entry} is inside a class, a function or the `__main__` "
            "block, where the judge cannot call it."
        )
        crash["frames"] = [[file, line, entry]]
    elif close := get_close_matches(entry.lower(), names, 1, 0.7):
        name = names[close[0]]
        file, line = survey["places"][name][0]
        crash["hint"] = f"Did you mean {name} ({file}, line {line})? {crash['hint']}"
        crash["frames"] = [[file, line, name]]
    return crash


def ambiguous(entry: str, places: list[tuple[str, int]]) -> Crash:
    listed = " and ".join(f"{file} (line {line})" for file, line in places[:5])
    return {
        "message": f"{entry} is defined in {listed}, so it is unclear which to grade.",
        "hint": "Submit only the file that you want graded, with the modules that it imports.",
        "frames": [[file, line, entry] for file, line in places[:5]],
    }


def uncallable(
    entry: str, function: Any, place: tuple[str, int], parameters: str, count: int
) -> Crash | None:
    """Why the function cannot take the task's arguments, if it cannot."""
    code = getattr(function, "__code__", None)
    if not callable(function):
        fault = f"{entry} is {short_repr(function)}, not a function."
    elif code is None or hasattr(function, "__self__"):
        return None
    elif code.co_flags & 0x280:
        fault = f"{entry} is `async`, but it is called as a plain function."
    else:
        required = code.co_argcount - len(function.__defaults__ or ())
        takes_any_more = code.co_flags & 0x04
        if required <= count and (count <= code.co_argcount or takes_any_more):
            return None
        taken = ", ".join(code.co_varnames[: code.co_argcount])
        fault = f"{entry} takes the parameters ({taken}), but it is called with ({parameters})."
    return {
        "message": f"{place[0]}, line {place[1]}: {fault}",
        "hint": f"Define it as `def {entry}({parameters}):`. Further parameters need defaults.",
        "frames": [[*place, entry]],
    }
