"""A layer is a cached folder of installed wheels, which a sandbox sees read-only."""

import hashlib
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.core.errors import JudgeError
from judge.core.messages import Message
from judge.files.cache import cached_bytes
from judge.sandbox import boot
from judge.sandbox.cache import cached_folder, fingerprint
from judge.sandbox.inside.packages import FOLDER
from judge.sandbox.packages import installer
from judge.sandbox.packages.target import Target

# A sandbox cannot write bytecode. This kind stays valid when a copy changes the files' times.
COMPILE = ("-m", "compileall", "-qq", "--invalidation-mode", "unchecked-hash")


@dataclass(frozen=True)
class Layer:
    pins: tuple[str, ...]
    """`name==version` for each package in it."""
    target: Target | None
    """None for the judge's own Python."""

    @property
    def name(self) -> str:
        return f"packages-{_key(self.pins, self.target)}"

    def folder(self, repair: bool = False) -> Path:
        """Installs the packages if they are absent or, with `repair`, damaged."""
        return cached_folder(self.name, self._fill, repair)

    def _fill(self, folder: Path) -> None:
        installer.install(self.pins, self.target, folder)
        # The scripts name the judge's own interpreter.
        shutil.rmtree(folder / "bin", ignore_errors=True)
        if not self.target:
            command = [boot.host_python(), "-I", *COMPILE, "-d", FOLDER, str(folder)]
            # It exits with 1 for a template that is named like a module, which does no harm.
            if subprocess.run(command, capture_output=True).returncode < 0:
                raise JudgeError(Message("sandbox.killed_by_host"))
        # The solver is another user, whatever the judge's umask is.
        for path in folder.rglob("*"):
            path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)


def layer_for(requirements: Sequence[str], target: Target | None) -> Layer:
    """The versions are chosen once on a machine, and kept even if the layer is made again."""

    def remembered(wanted: Sequence[str], choose: Sequence[str] | None = None) -> list[str]:
        def compute() -> bytes:
            return " ".join(choose or installer.resolve(wanted, target)).encode()

        return cached_bytes(f"package-versions/{_key(wanted, target)}", compute).decode().split()

    pins = remembered(requirements)
    # A class or an assignment will ask for these very versions, which needs no second look-up.
    remembered(pins, pins)
    return Layer(tuple(pins), target)


def _key(requirements: Sequence[str], target: Target | None) -> str:
    python = target or (sys.platform, fingerprint(boot.host_python()))
    return hashlib.sha256(repr((sorted(set(requirements)), python)).encode()).hexdigest()[:16]
