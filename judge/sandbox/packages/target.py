"""The Python and the platform for which wheels are chosen."""

from dataclasses import dataclass

from judge.core.errors import JudgeError
from judge.core.messages import Message
from judge.core.terms import Language
from judge.sandbox.languages.declaration import SELF_TEST
from judge.sandbox.protocol import Call, Program, Sandbox

_ASK = b"""
import os, sys

def ask(n):
    try:
        glibc = os.confstr("CS_GNU_LIBC_VERSION") or ""
    except (OSError, ValueError):
        glibc = ""
    return "%d.%d.%d" % sys.version_info[:3], sys.abiflags, os.uname().machine, glibc
"""
_CPU_SECONDS, _MEMORY_MB = 5, 128
_OLD_NAMES = {17: "manylinux2014", 12: "manylinux2010", 5: "manylinux1"}


@dataclass(frozen=True)
class Target:
    """The CPython of a pinned image, which is on Linux whatever the judge runs on."""

    version: str
    """Such as `3.12.4`."""
    abi_flags: str
    machine: str
    glibc: str
    """Such as `glibc 2.36`; empty for musl."""

    @property
    def short_version(self) -> str:
        return self.version.rpartition(".")[0]

    def pip_options(self) -> list[str]:
        abi = f"cp{self.short_version.replace('.', '')}{self.abi_flags}"
        options = [f"--python-version={self.version}", "--implementation=cp", f"--abi={abi}"]
        return options + [f"--platform={name}_{self.machine}" for name in self._platforms()]

    def _platforms(self) -> list[str]:
        """Newest first. pip does not derive the older ones from the newest."""
        if not self.glibc:
            return ["musllinux_1_2", "musllinux_1_1"]
        minors = range(int(self.glibc.split(".")[1]), 4, -1)
        names = (name for n in minors for name in (f"manylinux_2_{n}", _OLD_NAMES.get(n)))
        return [name for name in names if name]

    def markers(self) -> dict[str, str]:
        """What decides a package's conditional dependencies."""
        return {
            "python_version": self.short_version,
            "python_full_version": self.version,
            "implementation_version": self.version,
            "implementation_name": "cpython",
            "platform_python_implementation": "CPython",
            "platform_machine": self.machine,
            "platform_system": "Linux",
            "sys_platform": "linux",
            "os_name": "posix",
        }


def target_of(sandbox: Sandbox) -> Target:
    with sandbox.open(Program(Language.PYTHON, {"ask.py": _ASK}), _MEMORY_MB) as session:
        run = session.run(Call("ask", SELF_TEST, (0,), _CPU_SECONDS, _MEMORY_MB))
    if run.crash:
        raise JudgeError(Message("run.python_unknown", reason=run.crash.message))
    return Target(*run.answer)
