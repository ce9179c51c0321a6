"""Zips and folders as files in memory, under limits. Nothing is ever unpacked to disk."""

import io
import stat
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from judge.core.messages import Message
from judge.files.environments import environment_contents, outside_environments
from judge.files.zip_names import member_names

MAX_ENTRIES = 100_000
"""In one archive, with the folders and the clutter, which no other limit counts."""

_Member = TypeVar("_Member")
_ENCRYPTED = 0x1
_CLUTTER = {
    "__macosx",
    "__pycache__",
    "site-packages",
    "node_modules",
    "thumbs.db",
    "desktop.ini",
    "icon\r",
}
_MAX_PATH_BYTES = 1000
_MAX_NAME_BYTES = 255
_MAX_DEPTH = 20


class ArchiveError(Exception):
    """The archive or folder is damaged, unsafe or too large."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message if isinstance(message, Message) else Message.verbatim(message)


@dataclass(frozen=True)
class ArchiveLimits:
    files: int
    file_bytes: int
    total_bytes: int

    def enforce(self, sizes: Iterable[tuple[str, int]]) -> None:
        total = 0
        for number, (name, size) in enumerate(sizes, 1):
            total += size
            if number > self.files:
                raise ArchiveError(Message("archives.too_many_files", limit=self.files))
            if size > self.file_bytes:
                limit = size_text(self.file_bytes)
                raise ArchiveError(Message("archives.file_too_large", name=name, limit=limit))
            if total > self.total_bytes:
                limit = size_text(self.total_bytes)
                raise ArchiveError(Message("archives.total_too_large", limit=limit))


def size_text(size: int) -> str:
    return f"{size / 2**20:.3g} MB" if size >= 2**20 else f"{size / 2**10:.3g} kB"


def read_zip(data: bytes, limits: ArchiveLimits) -> dict[str, bytes]:
    # zipfile reads the whole index before anything can be counted.
    if data.count(b"PK\x01\x02") > MAX_ENTRIES:
        raise ArchiveError(Message("archives.too_many_files", limit=MAX_ENTRIES))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = _members(archive)
            limits.enforce((name, member.file_size) for name, member in members.items())
            return {name: read_member(archive, member) for name, member in members.items()}
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise ArchiveError(Message("archives.not_a_zip", reason=str(error))) from error


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """At most the size that the zip declares, which the caller has checked."""
    if stat.S_ISLNK(member.external_attr >> 16):
        raise ArchiveError(Message("archives.link_in_archive", name=member.filename))
    if member.flag_bits & _ENCRYPTED:
        raise ArchiveError(Message("archives.password"))
    # zipfile cannot bound the expansion of the other methods.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ArchiveError(Message("archives.compression"))
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise ArchiveError(Message("archives.zip_damaged", reason=str(error))) from error


def read_folder(folder: Path, limits: ArchiveLimits) -> dict[str, bytes]:
    limits.enforce((name, path.stat().st_size) for name, path in _walk(folder, folder))
    return {name: path.read_bytes() for name, path in _walk(folder, folder)}


def write_zip(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            member = zipfile.ZipInfo(name)
            member.external_attr = (stat.S_IFREG | (0o755 if data[:2] == b"#!" else 0o644)) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def unwrap(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Drop the folders that hold everything."""
    folders = [name.split("/")[:-1] for name in files]
    shared = 0
    for level in zip(*folders, strict=False):
        if len(set(level)) > 1:
            break
        shared += 1
    return {name.split("/", shared)[-1]: data for name, data in files.items()}


def safe_path(name: str) -> str:
    """The name as a relative POSIX path that stays inside its folder on any system."""
    name = readable_name(name.replace("\\", "/").encode(errors="surrogatepass"))
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if not parts or ".." in parts or name.startswith("/") or name[1:3] == ":/":
        raise ArchiveError(Message("archives.path_outside", name=name[:200]))
    if any(character < " " for character in name):
        raise ArchiveError(Message("archives.control_character", name=name[:200]))
    if (
        len(parts) > _MAX_DEPTH
        or len(name.encode()) > _MAX_PATH_BYTES
        or any(len(part.encode()) > _MAX_NAME_BYTES for part in parts)
    ):
        raise ArchiveError(Message("archives.path_too_long", name=name[:60]))
    return "/".join(parts)


def is_clutter(name: str) -> bool:
    """Left by an operating system, an editor or a package manager."""
    return any(part.startswith(".") or part.lower() in _CLUTTER for part in name.split("/"))


def readable_name(name: bytes) -> str:
    """Bytes that are not UTF-8 are spelt out, so that two names stay two."""
    return name.decode(errors="backslashreplace").replace("\\x", "%")


def wanted_members(entries: Iterable[tuple[str, _Member]]) -> dict[str, _Member]:
    """An archive's files by safe path, without clutter and virtual environments."""
    # Clutter goes first: its names may be unsafe or too deep, and no one will read them.
    named = [(safe_path(name), member) for name, member in entries if not _in_clutter(name)]
    wanted = set(outside_environments(name for name, _ in named))
    members: dict[str, _Member] = {}
    for name, member in named:
        if name in members:
            raise ArchiveError(Message("archives.name_twice", name=name))
        if name in wanted:
            members[name] = member
    return members


def _in_clutter(raw_name: str) -> bool:
    parts = raw_name.replace("\\", "/").split("/")
    return any(is_clutter(part) for part in parts if part not in (".", ".."))


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    named = zip(member_names(archive).paths, archive.infolist(), strict=True)
    return wanted_members((name, member) for name, member in named if not name.endswith("/"))


def _walk(root: Path, folder: Path) -> Iterator[tuple[str, Path]]:
    paths = sorted(folder.iterdir())
    environment = environment_contents(
        folder.name, [path.name for path in paths], lambda inner: (folder / inner).exists()
    )
    for path in paths:
        if is_clutter(path.name) or path.name in environment:
            continue
        name = safe_path(path.relative_to(root).as_posix())
        if path.is_symlink():
            raise ArchiveError(Message("archives.link_in_folder", name=name))
        if path.is_dir():
            yield from _walk(root, path)
        elif path.is_file():
            yield name, path
