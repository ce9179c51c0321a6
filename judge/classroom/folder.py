"""The folder of a class's results: what goes where, and what is kept for the next run."""

import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

from judge.core.errors import Flaw, ProblemError
from judge.grading.result import Result

_GRADING_CODE = (
    "judge/core",
    "judge/files",
    "judge/intake",
    "judge/audit",
    "judge/grading",
    "judge/problems",
    "judge/sandbox",
    "reference",
)
# Any JSON reader keeps this many bits exactly.
_SEED_BITS = 48


@dataclass(frozen=True)
class Folder:
    root: Path

    @property
    def overrides(self) -> Path:
        return self.root / "overrides.csv"

    def result(self, stem: str) -> Path:
        return self.root / f"{stem}.json"

    def report(self, stem: str) -> Path:
        return self.root / f"{stem}.html"

    def staff_report(self, stem: str) -> Path:
        return self.root / "staff" / f"{stem}.html"

    def seed(self, chosen: int | None) -> int:
        """The chosen seed, or else that of the last run, or else a new secret one."""
        path = self.root / ".judge" / "seed"
        if chosen is None and path.exists():
            try:
                return int(path.read_bytes())
            except ValueError:
                remedy = "Give the seed of the staff reports with --seed, or delete this file."
                raise ProblemError([Flaw(str(path), None, "This is no seed.", remedy)]) from None
        seed = secrets.randbits(_SEED_BITS) if chosen is None else chosen
        write(path, f"{seed}\n")
        return seed

    def recall(self, stem: str, key: str) -> Result | None:
        """The result before overrides, if it was kept under the same key."""
        try:
            kept_key, _, result = self._kept(stem).read_bytes().partition(b"\n")
            return Result.from_json(result) if kept_key == key.encode() else None
        except (FileNotFoundError, ValueError):
            return None

    def keep(self, stem: str, key: str, result: Result) -> None:
        write(self._kept(stem), f"{key}\n{result.to_json()}")

    def withdraw(self, stem: str) -> None:
        """Remove what an earlier run wrote, so that it cannot pass for the present result."""
        for path in (self.result(stem), self.report(stem), self.staff_report(stem)):
            if path.is_file():
                path.unlink()

    def _kept(self, stem: str) -> Path:
        return self.root / ".judge" / f"{stem}.result"


@cache
def judge_version() -> str:
    """Two installs from git can share a version number, so the grading code itself counts too."""
    root = Path(__file__).parents[2]
    digest = hashlib.sha256(version("judge").encode())
    for path in sorted(path for part in _GRADING_CODE for path in (root / part).rglob("*.*")):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(path.read_bytes())
    return digest.hexdigest()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


def write(path: Path, content: str | bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
