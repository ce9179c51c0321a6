"""A call that runs one test of the instructor's pytest file.

Its arguments are the file's name, its text and the test's name. They are the call's input, so no
other call can read them. It returns True if the test passes. If the test fails, it returns the
line, the error's first line and the whole error. An exception of the student's is a crash.
"""

from __future__ import annotations

import io
import os
import re
import sys
from importlib import import_module

from .adapted import AdaptedCall
from .programs import OWN_FOLDER, BadOutput
from .runner import flush_streams, write_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SETTINGS = b"[pytest]\nmarkers = hidden\nlog_file = %b\n"
_UNUSED_PLUGINS = (
    "cacheprovider", "stepwise", "faulthandler", "doctest", "junitxml", "pastebin",
    "unraisableexception", "threadexception",
)  # fmt: skip
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


class PytestCall(AdaptedCall):
    entry_file = "pytest"

    def _load(self) -> Any:
        self._pytest = import_module("pytest")
        self._load_entry_file()
        return self._run_test

    def _run_test(self, name: str, text: str, test: str) -> object:
        # In a folder of its own, where pytest meets no settings and no conftest.py of a student's.
        folder = os.path.abspath(f"{OWN_FOLDER}/tests")
        path, settings = os.path.join(folder, name), os.path.join(folder, "pytest.ini")
        write_files({path: text.encode(), settings: _SETTINGS % os.fsencode(f"{folder}/log")})
        self._blame.add_course_file(path)
        outcome = _Outcome()
        plugins: list[object] = [outcome]
        course = self.job["course"]
        if course["modules"].get("conftest") in course["support"]:
            plugins.append(import_module("conftest"))
        options = ["-c", settings, "--rootdir", folder, "--noconftest", "--import-mode=importlib"]
        options += ["-x", "-s", "--tb=no", "--color=no", f"--basetemp={folder}/tmp"]
        options += [word for plugin in _UNUSED_PLUGINS for word in ("-p", f"no:{plugin}")]
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        sys.stdout = io.StringIO()  # Takes pytest's own report. `_Outcome` puts the real one back.
        self._pytest.main([*options, f"{path}::{test}"], plugins)
        if outcome.error is None and outcome.passed and not outcome.skipped:
            return True
        return self._failure(outcome, path, name)

    def _failure(self, outcome: _Outcome, path: str, name: str) -> object:
        error = outcome.error
        if error is None:
            fault = "The test was skipped." if outcome.skipped else "pytest did not run the test."
            self.end(b"crash", {"course_fault": [name, 1, fault]})
        while isinstance(error, self._pytest.Collector.CollectError) and error.__cause__:
            error = error.__cause__
        if isinstance(error, BadOutput):
            raise error
        crash = self._explain(error, outcome.phase == "collect")
        # An error in the test's own body comes from what the student's code returned, unless it is
        # about a name. In a fixture or at the top of the file, a person must look.
        has_failed = outcome.phase == "call" and not isinstance(error, (NameError, ImportError))
        line, traceback = 0, error.__traceback__
        while traceback:
            line = traceback.tb_lineno if traceback.tb_frame.f_code.co_filename == path else line
            traceback = traceback.tb_next
        if "course_fault" not in crash or not has_failed or not line:
            self.end(b"crash", crash)
        said = _ADDRESS.sub("", str(error)).strip()
        if not isinstance(error, (AssertionError, self._pytest.fail.Exception)) or not said:
            said = f"{type(error).__name__}: {said}".removesuffix(": ")
        return [line, said.partition("\n")[0], said]


class _Outcome:
    """A pytest plugin that keeps what happened. A test that never finishes has not passed."""

    def __init__(self) -> None:
        self.error: BaseException | None = None
        self.phase = "collect"
        self.passed = self.skipped = False
        self._stdout = sys.stdout

    def pytest_sessionstart(self) -> None:
        sys.stdout = self._stdout

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.passed |= report.when == "call" and report.passed
        self.skipped |= not report.passed

    def pytest_exception_interact(self, call: Any) -> None:
        if self.error is None and call.excinfo:
            self.phase = call.when
            self._keep(call.excinfo.value)

    def pytest_internalerror(self, excinfo: Any) -> bool:
        self._keep(excinfo.value)  # Such as `sys.exit()` during an import.
        return True

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        self._keep(excinfo.value)

    def _keep(self, error: BaseException) -> None:
        self.error = self.error or error
        flush_streams()
        sys.stderr = io.StringIO()  # What pytest goes on to say is not the student's output.
