"""What a new process does: build the program, or call it once.

It reads its input from descriptor 0, writes records to 1 and prints to 2.
"""

from __future__ import annotations

import marshal
import os
import sys

from . import runner
from .records import FAILED, REJECTED, command_line, write_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def prepare(request: dict[str, Any], built: Any) -> Callable[[], None]:
    """Do now, once, what need not be done in every process, and return the rest."""
    if request["job"] == "build":
        return lambda: _build(request)
    if isinstance(built, bytes):
        return lambda: _execute(built, request)
    return runner.prepare(built, request)


def keep(request: dict[str, Any], product: bytes) -> Any:
    """A build runs none of the student's code, so its product can be loaded."""
    return product if request["commands"] else marshal.loads(product)


def _build(request: dict[str, Any]) -> None:
    if request["commands"]:
        product = _compile(request["files"], request["commands"], request["environment"])
    else:
        from . import sources

        product = marshal.dumps(sources.survey(request["files"]))
    write_all(1, product)
    os._exit(0)


def _compile(
    files: dict[str, bytes], commands: list[list[str]], environment: dict[str, str]
) -> bytes:
    import subprocess

    runner.write_files(files)
    environment = {**os.environ, **environment, "TMPDIR": os.getcwd()}
    for command in commands:
        arguments = [os.getcwd() if word == "{cwd}" else word for word in command]
        if subprocess.call(arguments, stdin=0, stdout=2, env=environment):
            os._exit(REJECTED)
    with open("solver.exe", "rb") as product:
        return product.read()


def _execute(binary: bytes, request: dict[str, Any]) -> None:
    # Written anew for each call, so that no call can change it for the next.
    descriptor = os.open("solver.exe", os.O_WRONLY | os.O_CREAT, 0o700)
    write_all(descriptor, binary)
    os.close(descriptor)
    os.execve(
        "./solver.exe", ["solver", *command_line(request)], {**os.environ, **request["environment"]}
    )


def main(request: dict[str, Any]) -> None:
    """One job in a new interpreter, where there is no fork and no supervisor."""
    try:
        if request["job"] == "build":
            _build(request)
        runner.run_unsupervised(marshal.loads(request["built"]), request)
    except Exception:
        sys.excepthook(*sys.exc_info())
    os._exit(FAILED)
