"""Short ways to run a few lines of source in a sandbox."""

from contextlib import contextmanager
from textwrap import dedent

from judge.core.terms import Goal, Language
from judge.kinds.coloring.signature import signature as coloring_signature
from judge.kinds.queens.signature import signature as queens_signature
from judge.sandbox.protocol import Call, Program

MEMORY_MB = 128
QUEENS, COLORING = queens_signature(Goal.ONE), coloring_signature(Goal.ONE)
HONEST = "def solve(n):\n    return [n]\n"


def program(files, language=Language.PYTHON):
    if not isinstance(files, dict):
        files = {"solver.py": files}
    encoded = {
        name: dedent(source).lstrip("\n").encode() if isinstance(source, str) else source
        for name, source in files.items()
    }
    return Program(language, encoded)


def call(entry="solve", *arguments, signature=QUEENS, cpu_seconds=10, **options):
    return Call(entry, signature, arguments or (4,), cpu_seconds, MEMORY_MB, **options)


@contextmanager
def solver(sandbox, files, language=Language.PYTHON):
    """Gives a function that takes what `call` takes, and returns the Run."""
    with sandbox.open(program(files, language), MEMORY_MB) as session:
        yield lambda *arguments, **options: session.run(call(*arguments, **options))


def run_once(sandbox, files, *arguments, language=Language.PYTHON, **options):
    with solver(sandbox, files, language) as run:
        return run(*arguments, **options)


def places(run):
    return [(frame.file, frame.line) for frame in run.crash.frames]
