"""Decides whose fault an exception is, where the course's code runs beside the student's.

It is the student's if their code was running, or if it lacks a file, a function or a parameter
that the course's code needs. The judge cannot tell about any other, so a person must.
"""

from __future__ import annotations

import os
import posixpath
import sys
from types import ModuleType

from . import crashes
from .importer import MissingFile, Unreadable
from .values import text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from types import FrameType
    from typing import Any

_WRONG_PARAMETERS = ("takes ", "missing ", "got an unexpected keyword", "got multiple values")


class Blame:
    def __init__(
        self, survey: dict[str, Any], course: dict[str, Any], students: Collection[str]
    ) -> None:
        self._survey, self._students, self._adapter = survey, students, course["adapter"]
        self._course_files = {path: posixpath.basename(path) for path in course["support"]}
        self._course_files[self._adapter] = "adapter.py"

    def add_course_file(self, path: str) -> None:
        self._course_files[path] = os.path.basename(path)

    def explain(self, error: BaseException, loading: bool, in_program: bool) -> crashes.Crash:
        """As `crashes.explain`, with the key `course_fault` if it may not be the student's."""
        frames = _frames(error)
        files = [frame.f_code.co_filename for frame, _ in frames]
        ours = [file for file in files if file in self._students or file in self._course_files]
        crash = crashes.explain(error, self._students, loading)
        if isinstance(error, Unreadable):
            file, line, _ = crash["frames"][0]
            if file in self._course_files:
                return {"course_fault": [self._course_files[file], line, "SyntaxError"]}
            return crash
        if isinstance(error, MissingFile):
            return _crash("crash.no_file", "crash.no_file_hint", name=error.args[0])
        # An adapter's function that the student's code has called is still the adapter's.
        if any(file in self._students for file in ours) and ours[-1] != self._adapter:
            if in_program and crash.get("cause", [""])[0] == "crash.input":
                return crash | _crash("crash.input_ended", "crash.input_ended_hint")
            if in_program and isinstance(error, FileNotFoundError):
                crash["hints"] = [("crash.program_file_hint", {})]
            return crash
        return self._lacking(error, frames[-1][0]) or self.course_fault(error)

    def course_fault(self, error: BaseException) -> crashes.Crash:
        places = [(frame.f_code.co_filename, line) for frame, line in _frames(error)]
        known = [(self._course_files[file], n) for file, n in places if file in self._course_files]
        file, line = known[-1] if known else ([*self._course_files.values()][-1], 1)
        return {"course_fault": [file, line, f"{type(error).__name__}: {_said(error)}"]}

    def _lacking(self, error: BaseException, innermost: FrameType) -> crashes.Crash | None:
        said = _said(error)
        quoted = said.split("'")[1::2]
        if isinstance(error, ImportError) and said.startswith("cannot import name"):
            return self._missing(quoted[0], sys.modules.get(error.name or ""))
        if isinstance(error, AttributeError) and " has no attribute " in said:
            owner = getattr(error, "obj", None)  # Since Python 3.10.
            if owner is None and said.startswith("module "):
                owner = sys.modules.get(quoted[0])
            return self._missing(quoted[1], owner) if len(quoted) > 1 else None
        if isinstance(error, NotImplementedError):  # A method that a subclass should override.
            return self._missing(innermost.f_code.co_name, innermost.f_locals.get("self"))
        function, _, complaint = said.partition("() ")
        if isinstance(error, TypeError) and complaint.startswith(_WRONG_PARAMETERS):
            name = function.rpartition(".")[2]
            places = [*self._survey["places"].get(name, ()), self._survey["buried"].get(name)]
            for place in places:
                if place and place[0] in self._students:
                    crash = _crash("crash.raised", "crash.as_assigned_hint", error=said)
                    return crash | {"frames": [[*place, name]], "at_last_frame": True}
        return None

    def _missing(self, name: str, owner: object) -> crashes.Crash | None:
        """If `owner` is the student's module or class, or an object of such a class."""
        from difflib import get_close_matches

        cls = owner if isinstance(owner, type) else type(owner)
        module = owner if isinstance(owner, ModuleType) else sys.modules.get(cls.__module__)
        path = str(vars(module).get("__file__")) if module else ""
        files = [each for each in (*self._students, *self._course_files) if each]
        file = max((each for each in files if path.endswith(os.sep + each)), key=len, default="")
        if file not in self._students:
            return None
        if module is owner:
            crash = _crash("crash.not_in_file", "crash.as_assigned_hint", file=file, name=name)
        else:
            crash = _crash(
                "crash.not_in_class", "crash.as_assigned_hint", owner=cls.__name__, name=name
            )
        defined = {key: places[0] for key, places in self._survey["places"].items()}
        defined = {
            key: place
            for key, place in {**self._survey["buried"], **defined}.items()
            if place[0] == file
        }
        spelt = {key.lower(): key for key in defined}
        for close in (spelt[each] for each in get_close_matches(name.lower(), spelt, 1, 0.7)):
            crash["frames"] = [[*defined[close], close]]
            if close != name:
                values = {"name": close, "file": file, "line": defined[close][1]}
                crash["hints"].insert(0, ("crash.similar_hint", values))
        return crash


def _crash(cause: str, hint: str, /, **values: object) -> crashes.Crash:
    return {"cause": (cause, values), "hints": [(hint, values)]}


def _frames(error: BaseException) -> list[tuple[FrameType, int]]:
    frames, traceback = [], error.__traceback__
    while traceback:
        frames.append((traceback.tb_frame, traceback.tb_lineno))
        traceback = traceback.tb_next
    return frames


def _said(error: BaseException) -> str:
    try:
        return text(str(error), 300)
    except Exception:
        return ""
