"""Faults of a sandbox after which a new one may do better. None is ever a solver's result."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from judge.core.errors import JudgeError
from judge.core.messages import Message
from judge.sandbox.inside import limits


class Lost(JudgeError):
    """The supervisor is gone."""


class Damaged(Lost):
    """The sandbox's files are damaged, or may be since it does not start. Repair them first."""


def message_of(error: Exception) -> Message:
    """The message that an error was raised with."""
    first = error.args[0] if error.args else None
    return first if isinstance(first, Message) else Message.verbatim(str(error))


@contextmanager
def disk_faults(fault: type[JudgeError] = JudgeError) -> Iterator[None]:
    """Turn a failure to read or write the judge's own files into a fault of the judge."""
    try:
        yield
    except OSError as error:
        raise fault(Message("sandbox.cannot_write", reason=str(error))) from error


def require_room(folder: Path) -> None:
    """Raise JudgeError if the disk is so full that a build or a solver's files may not fit."""
    folder = next(each for each in (folder, *folder.parents) if each.exists())
    full = shutil.disk_usage(folder).free < limits.NEEDED_DISK_BYTES
    if hasattr(os, "statvfs"):
        disk = os.statvfs(folder)
        full |= disk.f_files > 0 and disk.f_favail < limits.NEEDED_DISK_FILES
    if full:
        raise JudgeError(Message("sandbox.disk_full", folder=str(folder)))
