"""Runs a Python program in the call's own process, where it can be traced and watched."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys

from .programs import Program, exit_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

    from .importer import Importer


class PythonProgram(Program):
    def __init__(
        self, importer: Importer, course: dict[str, Any], end: Callable[[bytes, object], NoReturn]
    ) -> None:
        self._importer, self._mains, self._end = importer, course["mains"], end

    def run(self, arguments: list[str], main: str | None) -> int:
        paths = [self._importer.path_of(main.removesuffix(".py"))] if main else self._mains
        if len(paths) != 1:
            cause = "crash.several_programs" if paths else "crash.no_program"
            self._end(b"crash", {"cause": (cause, {"files": paths})})
        argv, sys.argv = sys.argv, [paths[0], *arguments]
        real_exit, pid = os._exit, os.getpid()
        vars(os)["_exit"] = lambda code: (sys.exit if os.getpid() == pid else real_exit)(code)
        code = 0
        try:
            try:
                self._importer.run_as_main(paths[0])
            except SystemExit as exit_:
                code = exit_code(exit_)
            except EOFError as error:
                if not _waits_for_a_key(error):
                    raise
            _finish()
        finally:
            sys.argv, vars(os)["_exit"] = argv, real_exit
        return code


def _waits_for_a_key(error: EOFError) -> bool:
    """As `input("Press Enter")` does, whose result is not used. C++ and Go pass over that too."""
    import dis

    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    if not last or "input" not in last.tb_frame.f_code.co_names:
        return False
    later = (i for i in dis.get_instructions(last.tb_frame.f_code) if i.offset > last.tb_lasti)
    # Once Python 3.11 has optimised a call, the instruction before it is the one that fails.
    return next((i.opname for i in later if i.opname != "CALL"), "") == "POP_TOP"


def _finish() -> None:
    """What the interpreter does when a program ends."""
    if threading := sys.modules.get("threading"):
        # An executor's idle threads end only when they are told to.
        for hook in reversed(getattr(threading, "_threading_atexits", ())):
            hook()
        for thread in threading.enumerate():
            is_ours = thread in (threading.current_thread(), threading.main_thread())
            if not thread.daemon and not is_ours:
                thread.join()
    atexit._run_exitfuncs()
    for each in gc.get_objects():
        if issubclass(type(each), (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)):
            try:
                each.flush()  # A file that the program never closed.
            except (ValueError, OSError):
                continue
