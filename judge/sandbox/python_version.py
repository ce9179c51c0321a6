"""Which Python runs solvers. A pinned image may have another one than the judge itself."""

import sys
from contextlib import closing

from judge.core.errors import JudgeError
from judge.core.messages import Message
from judge.core.terms import Language
from judge.sandbox.choose import open_sandbox
from judge.sandbox.languages.declaration import SELF_TEST
from judge.sandbox.protocol import Call, Program, Sandbox

OWN_PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
"""That of every sandbox without a pinned image, since those copy the judge's interpreter."""

_ASK = Program(Language.PYTHON, {"ask.py": b"import sys\nask = lambda n: sys.version_info[:n]"})
_CPU_SECONDS, _MEMORY_MB = 5, 128


def python_in(sandbox: Sandbox) -> str:
    """Such as `3.12`, from the interpreter in the sandbox itself."""
    with sandbox.open(_ASK, _MEMORY_MB) as session:
        run = session.run(Call("ask", SELF_TEST, (2,), _CPU_SECONDS, _MEMORY_MB))
    if run.crash:
        raise JudgeError(Message("run.python_unknown", reason=run.crash.message))
    return ".".join(map(str, run.answer))


def python_here() -> str:
    """The version that grades on this machine. A container is started only for a pinned image."""
    from judge.sandbox.backends import engine
    from judge.sandbox.backends.images import Images

    try:
        with closing(engine.connect()) as api:
            if not Images(api).is_pinned:
                return OWN_PYTHON
        with open_sandbox("docker") as sandbox:
            return python_in(sandbox)
    except JudgeError:
        return OWN_PYTHON  # Without Docker, it is the judge's own Python that grades.
