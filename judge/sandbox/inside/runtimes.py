"""Starts a program that needs a runtime, as Java does.

With a function's name as its last argument, the runtime makes one call like any other program.
Without one it is shared: it reads a name on a line, makes that call, writes the line `done`, and
waits for the next name. It must then keep the student's code from anything that could outlive a
call, or reach the runtime's descriptors. Where the code needs more, the runtime exits with
`records.NEEDS_OWN_PROCESS`, and the supervisor makes the call again in a process of its own.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence


def resolve(
    command: Sequence[str], environment: Mapping[str, str], program: str = ""
) -> tuple[list[str], dict[str, str]]:
    """The command and its environment, ready to run. `program` is the path of `solver.exe`."""
    words = [
        word.replace("{program}", program).replace("{pathsep}", os.pathsep) for word in command
    ]
    environment = dict(environment)
    if words[0] == "java":
        # Not at the top, or the supervisor would load them for every solver.
        import shutil

        from . import precompile

        words[0] = precompile.java_beside(shutil.which("javac", path=environment["PATH"]))
        # Without /proc, as in a changed root, the launcher cannot find its library by itself.
        library = os.path.join(os.path.dirname(os.path.dirname(words[0])), "lib")
        known = environment.get("LD_LIBRARY_PATH")
        environment["LD_LIBRARY_PATH"] = f"{library}:{known}" if known else library
        environment.pop("LD_BIND_NOW", None)
    return words, environment
