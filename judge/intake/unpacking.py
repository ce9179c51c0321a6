"""Opens the archives of a hand-in, and the archives in those."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath

from judge.core.messages import Message
from judge.files.archives import ArchiveError, ArchiveLimits, read_zip, safe_path, wanted_members
from judge.files.tars import read_tar
from judge.intake.formats import Format, format_of

UPLOAD_LIMITS = ArchiveLimits(files=1000, file_bytes=20 * 2**20, total_bytes=40 * 2**20)
"""For all that was handed in, once unpacked, lab reports and pictures included."""
PACKED_LIMITS = ArchiveLimits(files=20, file_bytes=100 * 2**20, total_bytes=100 * 2**20)
"""For the archives themselves, which may hold a virtual environment that is never unpacked."""
_MAX_NESTING = 3


@dataclass(frozen=True)
class HandedFile:
    path: str
    """An archive counts as a folder: `work.zip/solver.py`."""
    data: bytes = field(repr=False)
    archives: tuple[str, ...] = ()
    """The paths of the archives that it came out of, outermost first."""
    refusal: Message | None = None
    """Why this archive could not be opened."""

    @cached_property
    def format(self) -> Format:
        return format_of(self.data)

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.path).suffix.lower()

    @property
    def is_packed(self) -> bool:
        return self.format in (Format.ZIP, Format.TAR)


def unpack(given: Mapping[str, bytes]) -> list[HandedFile]:
    """Every file and every archive, without clutter. Raises `ArchiveError` past the limits."""
    if len(given) == 1:  # One file by itself is the student's choice, however it is named.
        wanted = {safe_path(name): data for name, data in given.items()}
    else:
        wanted = wanted_members(given.items())
    files = [HandedFile(path, data) for path, data in sorted(wanted.items())]
    _enforce_limits(files)
    opened = 0
    for index, file in enumerate(files):  # The list grows as archives are opened.
        if not file.is_packed:
            continue
        opened += 1
        try:
            if opened > PACKED_LIMITS.files:
                raise ArchiveError(Message("intake.too_many_archives", limit=PACKED_LIMITS.files))
            members = _members(file)
            _enforce_limits(files + members)
        except ArchiveError as error:
            files[index] = replace(file, refusal=error.message)
        else:
            files += members
    return files


def _members(archive: HandedFile) -> list[HandedFile]:
    if len(archive.archives) >= _MAX_NESTING:
        raise ArchiveError(Message("intake.nested_too_deeply", limit=_MAX_NESTING))
    if archive.format is Format.ZIP:
        members = read_zip(archive.data, UPLOAD_LIMITS)
    else:
        members = read_tar(archive.name, archive.data, UPLOAD_LIMITS)
    return [
        HandedFile(safe_path(f"{archive.path}/{path}"), data, (*archive.archives, archive.path))
        for path, data in sorted(members.items())
    ]


def _enforce_limits(files: list[HandedFile]) -> None:
    # The count comes first, so that too many files are refused without a look inside them.
    UPLOAD_LIMITS.enforce((file.path, 0) for file in files)
    UPLOAD_LIMITS.enforce((file.path, len(file.data)) for file in files if not file.is_packed)
    packed = replace(PACKED_LIMITS, files=UPLOAD_LIMITS.files)
    packed.enforce((file.path, len(file.data)) for file in files if file.is_packed)
