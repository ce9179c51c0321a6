"""How an interpreter is started, and given the code of `judge.sandbox.inside`."""

import marshal
import os
import sys
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

INSIDE = Path(__file__).parent / "inside"
_PACKAGE = "_judge"

TOOLS = "/opt/judge/bin"
"""Where a root filesystem made from the host has its compilers."""

_ENVIRONMENT = {
    "PATH": f"{TOOLS}:/usr/local/bin:/usr/bin:/bin",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONCOERCECLOCALE": "0",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
    # Otherwise each thread reserves 64 MB of address space.
    "MALLOC_ARENA_MAX": "1",
    # Otherwise each fork looks up again the symbols that only a child uses.
    "LD_BIND_NOW": "1",
}


def environment(*inherited: str) -> dict[str, str]:
    """A solver's environment. Of the judge's own variables, it has only those named."""
    return _ENVIRONMENT | {name: os.environ[name] for name in inherited if name in os.environ}


def host_environment() -> dict[str, str]:
    """For this machine's interpreter, which may need help to find its library."""
    return environment("LD_LIBRARY_PATH")


def host_python() -> str:
    """The interpreter itself, outside any virtual environment."""
    python = getattr(sys, "_base_executable", sys.executable)
    return os.path.realpath(python) if sys.platform == "linux" else python


def command(python: str) -> list[str]:
    """Starts an interpreter that can import only the standard library, and awaits `greeting`."""
    return [python, "-S", "-s", "-B", "-c", (INSIDE / "boot.py").read_text(encoding="utf-8")]


def greeting(main: str, settings: dict[str, Any]) -> bytes:
    """The first input of `command`: the code of `inside`, and which module of it to run."""
    body = marshal.dumps((sys.hexversion, _modules(), f"{_PACKAGE}.{main}", settings), 4)
    return len(body).to_bytes(4) + body


@cache
def _modules() -> dict[str, tuple[bytes, bytes]]:
    modules = {}
    for path in INSIDE.glob("*.py"):
        name = f"{_PACKAGE}.{path.stem}".removesuffix(".__init__")
        code = SourceFileLoader(name, str(path)).get_code(name)
        modules[name] = (path.read_bytes(), marshal.dumps(code))
    return modules
