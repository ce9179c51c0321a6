"""Whether the folders that this host writes to have room."""

import errno
import shutil
import tempfile
from enum import StrEnum
from pathlib import Path

import platformdirs
from django.conf import settings

from judge.core.errors import JudgeError
from judge.core.messages import Message
from judge.course.limits import MB

LOW_MB = 100
"""Room for the largest upload twice over, as SQLite needs, or for a compiler's files."""
_TRIAL_BYTES = 64 * 1024


class Folder(StrEnum):
    DATA = "data"
    TEMP = "temp"
    CACHE = "cache"


class Shortage(StrEnum):
    LOW = "low"
    FULL = "full"


def is_disk_full(error: BaseException) -> bool:
    """Whether this error, of the system or of either database, says that a disk has no room."""
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    driver_error = error.__cause__
    return (
        getattr(driver_error, "sqlite_errorname", "") == "SQLITE_FULL"
        or getattr(driver_error, "sqlstate", "") == "53100"
    )


def shortages() -> dict[Folder, Shortage]:
    return {folder: found for folder, path in _paths().items() if (found := _shortage(path))}


def require_room_to_grade() -> None:
    """A solver or a compiler that meets a full disk would look like the student's crash.

    A full cache stops nothing here: probes are then chosen again, and a sandbox that cannot be
    built says so itself.
    """
    paths = _paths()
    if _shortage(paths[Folder.TEMP]):
        path = str(paths[Folder.TEMP])
        raise JudgeError(Message("operations.no_room_in_temp", path=path, megabytes=LOW_MB))
    if Folder.DATA in paths and _shortage(paths[Folder.DATA]) is Shortage.FULL:
        raise JudgeError(Message("operations.no_room_in_data", path=str(paths[Folder.DATA])))


def _paths() -> dict[Folder, Path]:
    database = settings.DATABASES["default"]
    paths = {Folder.DATA: Path(database["NAME"]).parent} if "sqlite" in database["ENGINE"] else {}
    try:
        paths[Folder.TEMP] = Path(tempfile.gettempdir())
    except FileNotFoundError:
        # Python could write to none of the usual folders, of which this is the last.
        paths[Folder.TEMP] = Path.cwd()
    return paths | {Folder.CACHE: platformdirs.user_cache_path("judge")}


def _shortage(path: Path) -> Shortage | None:
    try:
        existing = next(each for each in (path, *path.parents) if each.is_dir())
        # Only a write shows a quota, or a disk that has bytes left but no inodes.
        with tempfile.TemporaryFile(dir=existing) as trial:
            trial.write(bytes(_TRIAL_BYTES))
        return Shortage.LOW if shutil.disk_usage(existing).free < LOW_MB * MB else None
    except OSError as error:
        return Shortage.FULL if is_disk_full(error) else None
