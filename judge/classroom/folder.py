"""The folder of a class's results: what goes where, and what is kept for the next run."""

import hashlib
import os
import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

from judge.classroom.students.directory import is_source
from judge.core.errors import Flaw, ProblemError
from judge.core.messages import Message
from judge.files.source_text import source_text
from judge.grading.result import Result
from judge.problems.model import files_digest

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
class ResultsFolder:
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

    def files(self, stem: str) -> Path:
        return self.root / "staff" / "files" / stem

    def files_stamp(self, stem: str) -> Path:
        return self.root / ".judge" / f"{stem}.files"

    def seed(self, chosen: int | None) -> int:
        """The chosen seed, or else that of the last run, or else a new secret one."""
        path = self.root / ".judge" / "seed"
        if chosen is None and path.exists():
            try:
                return int(path.read_bytes())
            except ValueError:
                raise ProblemError([Flaw(str(path), None, Message("classroom.bad_seed"))]) from None
        seed = secrets.randbits(_SEED_BITS) if chosen is None else chosen
        write(path, f"{seed}\n")
        return seed

    def stored_result(self, stem: str, key: str) -> Result | None:
        """The result before overrides, if it was stored under the same key."""
        try:
            stored_key, _, result = self._stored(stem).read_bytes().partition(b"\n")
            return Result.from_json(result) if stored_key == key.encode() else None
        except (FileNotFoundError, ValueError):
            return None

    def store_result(self, stem: str, key: str, result: Result) -> None:
        write(self._stored(stem), f"{key}\n{result.to_json()}")

    def checksum(self, stem: str, digest: str, program: Mapping[str, bytes] | None = None) -> str:
        """What ties a row of overrides.csv to this work. Ask before storing a new result.

        0.1.0 chose other files from a hand-in, and so made another digest of the same work. Its
        checksum is carried over for as long as the work stays the same.
        """
        carried = self.root / ".judge" / f"{stem}.checksum"
        if program and (old := _digest_in_first_release(self._stored(stem), program)):
            write(carried, f"{digest} {old}")
        new, _, old = (carried.read_text("ascii") if carried.exists() else "").partition(" ")
        # The letter keeps a spreadsheet from taking the checksum for a number.
        return f"s{(old if new == digest else digest)[:8]}"

    def remove_partial_files(self) -> None:
        """Those that a killed run was writing."""
        for folder in ("", "staff", "staff/copies", ".judge"):
            for path in (self.root / folder).glob(".[0-9]*.partial"):
                path.unlink(missing_ok=True)

    def withdraw(self, stem: str) -> None:
        """Remove what an earlier run wrote, so that it cannot pass for the present result."""
        for path in (self.result(stem), self.report(stem), self.staff_report(stem)):
            if path.is_file():
                path.unlink()

    def _stored(self, stem: str) -> Path:
        return self.root / ".judge" / f"{stem}.result"


def _digest_in_first_release(stored: Path, program: Mapping[str, bytes]) -> str:
    """The digest under which 0.1.0 stored a result, if it did, and for this very code."""
    try:
        key, _, result = stored.read_bytes().partition(b"\n")
        # Its key is a list that starts with the digest. Later keys are one word.
        digest, _ = key.decode().split(" ", 1)
        old = {source.name: _comparable(source.text) for source in Result.from_json(result).sources}
    except (FileNotFoundError, ValueError):
        return ""
    new = {name: _comparable(source_text(data)) for name, data in program.items()}
    is_same = all(
        text in old.values() if is_source(name) else old.get(name, text) == text
        for name, text in new.items()
    )
    return digest if is_same or digest == files_digest(program) else ""


def _comparable(text: str) -> list[str]:
    """Without what the intake now changes: the encoding, its name, and an include's letter case."""
    text = re.sub(r"(?<=coding[:=])[ \t]*[-\w.]+", "", text.encode("ascii", "ignore").decode())
    return [line.lower() if line.startswith("#include") else line for line in text.splitlines()]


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
