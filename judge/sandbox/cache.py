"""Folders that are slow to make, kept in the user's cache and made again when damaged."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs

from judge.core.errors import JudgeError
from judge.core.messages import Message
from judge.sandbox.inside import integrity

MANIFEST = ".judge-manifest"
"""At the top of each cached folder and of each image made from the host."""

# Raise it when what goes into a cached folder or an image changes.
_LAYOUT = 4


def location() -> Path:
    return platformdirs.user_cache_path("judge") / "sandbox"


def fingerprint(*programs: str) -> str:
    """Changes when one of the programs is replaced."""
    paths = [Path(program).resolve() for program in programs]
    facts = [(str(path), path.stat().st_size, int(path.stat().st_mtime)) for path in paths]
    return hashlib.sha256(repr((_LAYOUT, facts)).encode()).hexdigest()[:12]


def cached_folder(name: str, fill: Callable[[Path], None], repair: bool = False) -> Path:
    """The folder that `fill` makes. Several processes may ask for it at once.

    With `repair`, all its files are read, and it is made again if one differs from the manifest.
    """
    folder = location() / name

    def usable() -> bool:
        if repair:
            return not integrity.first_damaged(str(folder / MANIFEST), thorough=True)
        return folder.is_dir()

    try:
        if not usable():
            folder.parent.mkdir(parents=True, exist_ok=True)
            work = Path(tempfile.mkdtemp(prefix="draft-", dir=folder.parent))
            try:
                draft = work / "new"
                draft.mkdir()
                draft.chmod(0o755)
                fill(draft)
                integrity.write(str(draft / MANIFEST), map(str, draft.rglob("*")))
                if not usable():  # Another process may have been quicker, and be using its own.
                    with suppress(FileNotFoundError):
                        folder.rename(work / "damaged")
                    draft.rename(folder)
            finally:
                shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        with suppress(OSError):
            if usable():
                return folder
        message = Message("sandbox.cache_unwritable", folder=str(folder), reason=str(error))
        raise JudgeError(message) from error
    return folder
