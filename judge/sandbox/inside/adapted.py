"""A call of a submission that runs together with the course's adapter or support files.

The job's `course` is written by `judge.sandbox.course_code`.
"""

from __future__ import annotations

import sys
from importlib import import_module
from types import ModuleType

from . import crashes, programs
from .blame import Blame
from .importer import Unreadable
from .records import record
from .runner import SolverCall
from .values import text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, NoReturn


class AdaptedCall(SolverCall):
    entry_file = "adapter"
    """The key of the job's `course` that has the path of the file to load."""

    def __init__(self, survey: dict[str, Any], job: dict[str, Any]) -> None:
        course = job["course"]
        self._adapter: str = course["adapter"]
        if path := course[self.entry_file]:
            survey = {**survey, "places": {**survey["places"], job["entry"]: [(path, 1)]}}
        super().__init__(survey, job)
        self._files -= {self._adapter, course["pytest"]}  # A skeleton's search is watched too.
        self._students = self._files.difference(course["support"])
        self._blame = Blame(survey, course, self._students)
        if self._importer:
            self._importer.add_names(course["modules"])
        program: programs.Program
        if job["runtime"]:
            course = course | {"command": job["runtime"]}
            runtime = import_module(".runtime_program", __package__)
            program = runtime.RuntimeProgram(survey["binary"], course, self._tracer, self.end)
        elif "binary" in survey:
            compiled = import_module(".compiled_program", __package__)
            program = compiled.CompiledProgram(survey["binary"], course, self._tracer, self.end)
        else:
            python = import_module(".python_program", __package__)
            program = python.PythonProgram(self._importer, course, self.end)
        self._programs = programs.Runner(program, self._send)
        module = sys.modules["judge_adapter"] = ModuleType("judge_adapter")
        vars(module).update(
            run=self._programs.run,
            call=self._programs.call,
            BadOutput=programs.BadOutput,
            language=course["language"],
        )

    def _load(self) -> Any:
        if not self._adapter:
            return super()._load()
        module = self._load_entry_file()
        if translate := getattr(module, "translate", None):
            self._translate_with(translate)
        return getattr(module, self._entry)

    def _load_entry_file(self) -> ModuleType:
        assert self._importer
        # Say so now: an error while loading is told even where every case is hidden.
        codes = [self._survey["code"][path] for path in self._students]
        if len(codes) == 1 and isinstance(codes[0], dict):
            raise Unreadable(codes[0])
        self._programs.program.prepare()
        return self._importer.load_entry()

    def _translate_with(self, translate: Any) -> None:
        def checked(variable: object, value: object) -> tuple[object, object]:
            try:
                variable, value = translate(variable, value)
            except Exception as error:
                # Raised into the search, it could be caught there or look like the student's.
                self.end(b"crash", self._blame.course_fault(error))
            return variable, value

        self._tracer.translate_with(checked)
        new_recorder = self._new_recorder
        if self.job["domains"]:
            self._new_recorder = lambda: new_recorder(translate)

    def _answer(self, function: Any, arguments: list[Any]) -> object:
        try:
            return super()._answer(function, arguments)
        except programs.BadOutput as error:
            self._programs.print_written_files()
            said = [text(str(error), 400), error.missing_file, self._programs.was_silent]
            self._send(record(b"bad_output", said))
            return None

    def _explain(self, error: BaseException, loading: bool) -> crashes.Crash:
        return self._blame.explain(error, loading, self._programs.running)

    def program_seconds(self) -> float:
        return self._programs.program.seconds()

    def interrupt(self, frame: FrameType | None, limit: str = "") -> NoReturn:
        self._programs.program.stop()
        crash: crashes.Crash = {"limit": limit, "frames": crashes.stack(frame, self._students)}
        in_adapter = crashes.stack(frame, [self._adapter])
        if in_adapter and not crashes.stack(frame, self._files) and not self._programs.running:
            crash["course_fault"] = ["adapter.py", in_adapter[-1][1], ""]
        self.end(b"crash", crash)

    def _last_output(self) -> None:
        super()._last_output()
        self._programs.print_captured()
