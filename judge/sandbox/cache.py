"""Folders that are slow to make, kept in the user's cache."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import platformdirs

from judge.core.errors import JudgeError

# Raise it when what goes into a root filesystem or a kit changes.
_LAYOUT = 2


def fingerprint(*programs: str) -> str:
    """Changes when one of the programs is replaced."""
    paths = [Path(program).resolve() for program in programs]
    facts = [(str(path), path.stat().st_size, int(path.stat().st_mtime)) for path in paths]
    return hashlib.sha256(repr((_LAYOUT, facts)).encode()).hexdigest()[:12]


def cached_folder(name: str, fill: Callable[[Path], None]) -> Path:
    """Whole or absent, also when several processes make it at once."""
    folder = platformdirs.user_cache_path("judge") / "sandbox" / name
    if folder.is_dir():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(prefix="draft-", dir=folder.parent))
        try:
            fill(draft)
            draft.chmod(0o755)
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        if not folder.is_dir():
            raise JudgeError(
                f"Cannot make {folder}: {error}. "
                "Set XDG_CACHE_HOME to a folder that can be written and has room."
            ) from error
    return folder
