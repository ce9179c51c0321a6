"""What it costs a sandbox to check its own files."""

import math
import statistics

from judge.core.terms import Language
from judge.sandbox.choose import open_sandbox
from judge.sandbox.languages import LANGUAGES
from judge.sandbox.protocol import Program

SANDBOXES = 5


def cpu_milliseconds(sandbox, thorough: bool) -> float:
    """The median of the first check in each of several new sandboxes."""
    program = Program(Language.PYTHON, LANGUAGES[Language.PYTHON].self_test)
    manifest = sandbox.launcher((program.language, None)).manifest
    job = {"job": "check", "manifest": manifest, "thorough": thorough, "memory_mb": 128}
    seconds = []
    for _ in range(SANDBOXES):
        with sandbox.open(program, 128) as session:
            seconds.append(session._executor.execute(job, 30, b"", math.inf).cpu_seconds)
    return 1000 * statistics.median(seconds)


def main() -> None:
    for name in ("docker", "bubblewrap"):
        with open_sandbox(name) as sandbox:
            sizes, contents = (cpu_milliseconds(sandbox, thorough) for thorough in (False, True))
        print(f"{name}: sizes {sizes:.0f} ms, contents {contents:.0f} ms of CPU time")


if __name__ == "__main__":
    main()
