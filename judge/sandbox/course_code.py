"""Puts the course's adapter and support files beside a student's program."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from judge.core.messages import Message
from judge.core.signature import Signature
from judge.core.terms import Language
from judge.sandbox.inside.cells import notebook_of
from judge.sandbox.languages import LANGUAGES
from judge.sandbox.languages.data_files import data_files
from judge.sandbox.languages.declaration import Build
from judge.sandbox.protocol import Crash, Program

# No `import` line can spell this name, so it hides none of the student's modules.
_ADAPTER = "judge-adapter.py"
_PYTEST = "judge-pytest.py"
"""Stands where a test would, and has pytest imported once for all calls."""
_TEST = re.compile(r"(?i)^tests?[_.]|_?tests?\.")


class Combined:
    """A student's program together with its `course` files."""

    def __init__(self, program: Program) -> None:
        self._student, self._course = program, program.course
        self._language = LANGUAGES[program.language]
        self.has_adapter = self._course.adapter is not None
        self.is_compiled = program.language is not Language.PYTHON
        named = [path for path in self._course.names.values() if path]
        sources = [path for path in program.files if path.endswith(".py") or notebook_of(path)]
        # Python finds modules and data beside a script. Compiled programs start at the top.
        home = "" if self.is_compiled else _common_folder(named or sources)
        self._adapter = posixpath.join(home, _ADAPTER) if self.has_adapter else ""
        self._pytest = posixpath.join(home, _PYTEST) if self._course.has_tests else ""
        self._support = {posixpath.join(home, name): name for name in self._course.support}
        support = {path: self._course.support[name] for path, name in self._support.items()}
        self.program = replace(program, files={**program.files, **support})
        """With the support files, but not the adapter."""

    def build(self, signature: Signature, precompiled: str) -> Build | Crash:
        language, program = self._language, self.program
        adapter = {self._adapter: self._course.adapter or b"", self._pytest: b"import pytest"}
        adapter.pop("", None)
        if not self.is_compiled:
            program = replace(program, files={**program.files, **adapter})
        if not self.is_compiled or not self.has_adapter:
            return language.build(program, signature, precompiled)
        assert language.whole_program
        if len(self._mains) != 1:
            code = "crash.several_programs" if self._mains else "crash.no_program"
            return Crash(Message(code, files=self._mains))
        build = language.whole_program.build(program, self._mains[0], precompiled)
        modules = {path: program.files[path] for path in self._support if path.endswith(".py")}
        return replace(build, adapter_files=data_files(program) | modules | adapter)

    @cached_property
    def settings(self) -> dict[str, Any] | None:
        """What `inside/adapted.py` needs to know; None where that has no part in a call."""
        if not self._course or (self.is_compiled and not self.has_adapter):
            return None
        paths = {**self._course.names, **{name: path for path, name in self._support.items()}}
        settings: dict[str, Any] = {
            "adapter": self._adapter,
            "pytest": self._pytest,
            "support": [path for path in self._support if path.endswith(".py")],
            "modules": {
                name.removesuffix(".py").replace("/", "."): path
                for name, path in paths.items()
                if name.endswith(".py")
            },
            "mains": self._mains,
            "language": str(self._student.language),
        }
        if self.is_compiled and (whole := self._language.whole_program):
            settings["command"] = list(whole.command)
            settings["crash_pattern"] = whole.crash_pattern
            settings["environment"] = dict(self._language.environment)
        return settings

    @cached_property
    def _mains(self) -> list[str]:
        """The files that could be the one to start. More than one leave it open."""
        files, whole = self.program.files, self._language.whole_program
        named = [path for path in self._course.names.values() if path]
        if not whole:
            return named[:1] or _python_mains(self._student.files)
        found = [path for path in sorted(files) if whole.is_main(path, files[path])]
        return (
            [path for path in found if path in self._support]
            or [path for path in named if path in found][:1]
            or _without_tests(found)
        )


def _python_mains(files: Mapping[str, bytes]) -> list[str]:
    paths = _without_tests([path for path in sorted(files) if path.endswith(".py")])
    paths = [path for path in paths if PurePosixPath(path).stem not in ("judge_trace", "__init__")]

    def is_imported(path: str) -> bool:
        name = re.escape(PurePosixPath(path).stem.encode())
        line = re.compile(rb"(?im)^[ \t]*(?:from|import)\b[^#\n]*\b%b\b" % name)
        return any(line.search(files[other]) for other in paths if other != path)

    paths = [path for path in paths if not is_imported(path)] or paths
    paths = [path for path in paths if PurePosixPath(path).stem.strip("_") == "main"] or paths
    notebooks = sorted(set(map(notebook_of, files)) - {""})
    return [path for path in paths if b"__main__" in files[path]] or notebooks or paths


def _without_tests(paths: list[str]) -> list[str]:
    return [path for path in paths if not _TEST.search(PurePosixPath(path).name)] or paths


def _common_folder(paths: list[str]) -> str:
    return posixpath.commonpath([posixpath.dirname(path) for path in paths] or [""])
