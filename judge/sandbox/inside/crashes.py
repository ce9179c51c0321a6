"""Works out why a Python call failed.

A report holds codes of `judge/core/wording/crash.toml` with plain values, and
`judge.sandbox.crashes` words it outside the sandbox. Its keys, all optional:

    cause          [code, values]
    at_last_frame  whether the cause is to be shown with the file and line of the last frame
    hints          a list of [code, values]
    frames         the student's own lines, as [file, line, function], innermost last
    detail         text to show as it is
    limit          the name of a limit that was passed
"""

from __future__ import annotations

import errno
import sys

from . import cells, data_files, limits, packages
from .importer import Unreadable
from .values import TooLarge, short_repr, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container
    from types import FrameType
    from typing import Any

    Crash = dict[str, Any]
    Coded = tuple[str, dict[str, Any]]

_FRAMES_KEPT = 12
_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
_STANDARD_MODULES = getattr(sys, "stdlib_module_names", ())  # Since Python 3.10.
_NETWORK_MODULES = ("socket", "urllib.request", "http.client")
_ASYNC_FLAGS = 0x280
_STAR_ARGS_FLAG = 0x04


undefined: dict[str, BaseException] = {}
"""For each name, the error that kept it from being defined; under `*` that of a star import."""
skipped: dict[str, tuple[str, int]] = {}
"""For each name that a notebook sets in a statement that was not run, its cell and line."""


def _coded(code: str, /, **values: object) -> Coded:
    return code, values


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
    if earlier := _earlier_failure(error, frames, files):
        return earlier
    if imported_at := getattr(error, "imported_at", None):
        return _missing_module(error, imported_at, frames)
    cause, hint = _cause(error, places[-1][0], files)
    # Outside a function there is no answer to return.
    hints = [hint] if hint and not (loading and isinstance(error, SystemExit)) else []
    if type(error) is NameError and (place := skipped.get(name := _missed_name(error))):
        hints = [_coded("crash.skipped_hint", name=name, file=place[0], line=place[1])]
    is_cell = bool(frames and cells.notebook_of(frames[0][0]))
    if loading and frames and not is_cell and not isinstance(error, ImportError):
        hints.append(_coded("crash.on_import_hint"))
    return {"cause": cause, "at_last_frame": True, "hints": hints, "frames": frames}


def _missed_name(error: BaseException) -> str:
    return "".join(str(error).split("'")[1:2])


def _earlier_failure(
    error: BaseException, frames: list[list[Any]], files: Container[str]
) -> Crash | None:
    """A NameError may only be the result of a failed cell or star import."""
    name = _missed_name(error) if type(error) is NameError else ""
    earlier = undefined.pop(name, None) if name else None
    earlier = earlier or (undefined.get("*") if name not in ("", "trace") else None)
    if not earlier or not frames:
        return None
    if imported_at := getattr(earlier, "imported_at", None):
        crash = _missing_module(earlier, imported_at, [])
    else:
        crash = dict(explain(earlier, files, loading=False))
    if earlier is not error:
        hint = _coded("crash.undefined_hint", name=name, file=frames[-1][0], line=frames[-1][1])
        crash["hints"] = [*crash.get("hints", ())[:2], hint]
    return crash


def _missing_module(error: Any, imported_at: list[Any], frames: list[list[Any]]) -> Crash:
    """Told at the import line, as if that had failed."""
    said = text(str(error), 300)
    hints = [hint] if (hint := _import_hint(error, said)) else []
    if frames:
        hints.append(_coded("crash.used_at_hint", file=frames[-1][0], line=frames[-1][1]))
    cause = _coded("crash.raised", error=f"{type(error).__name__}: {said}")
    return {"cause": cause, "at_last_frame": True, "hints": hints, "frames": [imported_at]}


def _cause(
    error: BaseException, innermost: FrameType, files: Container[str]
) -> tuple[Coded, Coded | None]:
    try:
        said = text(str(error), 300)
    except Exception:
        said = ""
    raised = f"{type(error).__name__}: {said}" if said else type(error).__name__
    if isinstance(error, SystemExit):
        status = "" if error.code is None else short_repr(error.code)
        return _coded("crash.exit", status=status), _coded("crash.exit_hint")
    if isinstance(error, EOFError) and said == "EOF when reading a line":
        return _coded("crash.input"), _coded("crash.input_hint")
    if isinstance(error, RecursionError):
        lowered = sys.getrecursionlimit() < limits.RECURSION
        hint = "crash.recursion_lowered_hint" if lowered else "crash.recursion_hint"
        return _coded("crash.recursion"), _coded(hint, depth=limits.RECURSION)
    code = innermost.f_code
    if isinstance(error, NotImplementedError) and code.co_filename in files:
        # A method that raises it may be waiting for a subclass, not for a body.
        is_method = code.co_varnames[:1] == ("self",)
        cause = _coded("crash.not_written", function=code.co_name, error=raised)
        return cause, None if is_method else _coded("crash.not_written_hint")
    return _coded("crash.raised", error=raised), _hint(error, said, innermost)


def _hint(error: BaseException, said: str, innermost: FrameType) -> Coded | None:
    if isinstance(error, (ImportError, AttributeError)):
        return _import_hint(error, said)
    if isinstance(error, NameError) and said == "name 'trace' is not defined":
        return _coded("crash.import_trace_hint")
    if isinstance(error, TypeError) and said.startswith("trace()"):
        trace = innermost.f_locals.get("trace") or innermost.f_globals.get("trace")
        is_ours = trace is None or trace is getattr(sys.modules.get("judge_trace"), "trace", None)
        return _coded("crash.call_trace_hint") if is_ours else None
    if isinstance(error, TypeError) and said.startswith("'module' object is not callable"):
        return _coded("crash.module_called_hint")
    if isinstance(error, OSError) and innermost.f_globals.get("__name__") in _NETWORK_MODULES:
        return _coded("crash.network_hint")
    if isinstance(error, BlockingIOError) or "can't start new thread" in said:
        return _coded("crash.processes_hint", limit=limits.PROCESSES)
    # A program that cannot be started is reported as a missing file too.
    if isinstance(error, FileNotFoundError) and innermost.f_globals.get("__name__") != "subprocess":
        names = data_files.submitted
        return _coded("crash.file_hint", names=names) if names else _coded("crash.no_files_hint")
    if isinstance(error, RuntimeError) and "changed size during iteration" in said:
        return _coded("crash.changed_size_hint")
    return None


def _import_hint(error: ImportError | AttributeError, said: str) -> Coded | None:
    if isinstance(error, ImportError):
        module = str(error.name).split(".")[0]
    else:
        module = said.split("'")[1] if said.startswith("module '") else ""
    if isinstance(error, ModuleNotFoundError):
        if module in _STANDARD_MODULES:
            return _coded("crash.standard_module_hint", version=_VERSION, module=error.name)
        return _coded("crash.package_hint" if packages.folder else "crash.module_hint")
    return _coded("crash.version_hint", version=_VERSION) if module in _STANDARD_MODULES else None


def syntax_error(path: str, source: bytes, error: Exception) -> Crash:
    line, reason = getattr(error, "lineno", None) or 1, getattr(error, "msg", None) or str(error)
    cause, hint, detail = "crash.syntax", "crash.syntax_hint", ""
    if b"\0" in source:
        line = source.count(b"\n", 0, source.index(b"\0")) + 1
        cause, hint = "crash.zero_bytes", "crash.zero_bytes_hint"
    elif "'unicodeescape' codec" in reason:
        hint = "crash.backslash_hint"
    elif "can't decode" in reason or reason.startswith(("unknown encoding", "encoding problem")):
        try:
            source.decode()
        except UnicodeDecodeError as undecodable:
            line = source.count(b"\n", 0, undecodable.start) + 1
        cause, hint = "crash.encoding", "crash.encoding_hint"
    elif isinstance(error, (RecursionError, MemoryError)):
        cause, hint = "crash.too_nested", "crash.too_nested_hint"
    elif isinstance(error, SyntaxError) and error.text:
        detail = f"{error.text.rstrip()}\n{' ' * ((error.offset or 1) - 1)}^"
    reason = f"{type(error).__name__}: {reason.rstrip('.')}"
    return {
        "cause": _coded(cause, file=path, line=line, reason=reason),
        "hints": [_coded(hint, version=_VERSION)],
        "frames": [[path, line, ""]],
        "detail": detail,
    }


def missing(entry: str, survey: dict[str, Any], parameters: str) -> Crash:
    from difflib import get_close_matches

    for path, code in survey["code"].items():
        if isinstance(code, dict) and not cells.notebook_of(path):
            return code  # It may well be in the file that could not be read.
    hints = [_coded("crash.define_hint", entry=entry, parameters=parameters)]
    crash: Crash = {"cause": _coded("crash.missing", entry=entry), "hints": hints}
    names = {name.lower(): name for name in survey["places"]}
    if entry in survey["buried"]:
        crash["cause"] = _coded("crash.nested", entry=entry)
        crash["frames"], crash["at_last_frame"] = [[*survey["buried"][entry], entry]], True
    elif close := get_close_matches(entry.lower(), names, 1, 0.7):
        name = names[close[0]]
        file, line = survey["places"][name][0]
        hints.insert(0, _coded("crash.similar_hint", name=name, file=file, line=line))
        crash["frames"] = [[file, line, name]]
    return crash


def ambiguous(entry: str, places: list[tuple[str, int]]) -> Crash:
    return {
        "cause": _coded("crash.ambiguous", entry=entry, files=[file for file, _ in places]),
        "hints": [_coded("crash.ambiguous_hint")],
        "frames": [[file, line, entry] for file, line in places[:5]],
    }


def uncallable(
    entry: str, function: Any, place: tuple[str, int], parameters: str, count: int
) -> Crash | None:
    """Why the function cannot take the task's arguments, if it cannot."""
    code = getattr(function, "__code__", None)
    if not callable(function):
        cause = _coded("crash.not_a_function", entry=entry, value=short_repr(function))
    elif code is None or hasattr(function, "__self__"):
        return None
    elif code.co_flags & _ASYNC_FLAGS:
        cause = _coded("crash.async", entry=entry)
    else:
        required = code.co_argcount - len(function.__defaults__ or ())
        if required <= count and (count <= code.co_argcount or code.co_flags & _STAR_ARGS_FLAG):
            return None
        taken = ", ".join(code.co_varnames[: code.co_argcount])
        cause = _coded("crash.parameters", entry=entry, taken=taken, parameters=parameters)
    return {
        "cause": cause,
        "at_last_frame": True,
        "hints": [_coded("crash.parameters_hint", entry=entry, parameters=parameters)],
        "frames": [[*place, entry]],
    }
