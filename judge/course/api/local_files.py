"""What `judge submit` reads from the student's machine. It is the site that picks the code."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath

from judge.core.errors import SubmissionError
from judge.core.text import visible
from judge.files.archives import ArchiveError, read_folder
from judge.intake.submission import PACKED_LIMITS, UPLOAD_LIMITS


def files_to_send(path: Path) -> dict[str, bytes]:
    """A file or an archive as it is, or a folder's files by their relative paths."""
    try:
        if path.is_dir():
            return read_folder(path, replace(PACKED_LIMITS, files=UPLOAD_LIMITS.files))
        PACKED_LIMITS.enforce([(path.name, path.stat().st_size)])
    except ArchiveError as error:
        raise SubmissionError(error.message) from None
    return {visible(path.name): path.read_bytes()}


def left_out(path: Path, sent: Mapping[str, bytes]) -> list[str]:
    """What a folder holds that is not sent. A folder that is left out whole is named once."""
    if not path.is_dir():
        return []
    folders = {PurePosixPath(), *(each for name in sent for each in PurePosixPath(name).parents)}
    known = folders | set(map(PurePosixPath, sent))
    return sorted(
        visible(str(folder / entry.name))
        for folder in folders
        for entry in (path / folder).glob("*")
        if folder / entry.name not in known
    )
