"""Tar archives, plain or compressed, under the limits and refusals of a zip."""

import bz2
import gzip
import io
import lzma
import tarfile
import zlib
from collections.abc import Callable
from typing import IO, Any, cast

from judge.core.messages import Message
from judge.files.archives import (
    MAX_ENTRIES,
    ArchiveError,
    ArchiveLimits,
    size_text,
    wanted_members,
)

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}
_DAMAGE = (tarfile.TarError, OSError, EOFError, zlib.error, lzma.LZMAError, ValueError)
# A tar has no index, so even a virtual environment in it must be decompressed to be passed over.
_ROOM_FOR_CLUTTER = 5
_LONGEST_HEADER = 2**16
_CHUNK = 2**20


class _Bounded:
    """A stream that refuses to go past a size, whatever the headers in it claim."""

    def __init__(self, stream: IO[bytes], limit: int) -> None:
        self._stream, self._limit = stream, limit
        self.longest_read = _LONGEST_HEADER
        self.tell = stream.tell

    def read(self, size: int) -> bytes:
        if not 0 <= size <= self.longest_read:
            raise tarfile.ReadError("a header is too long")
        self._check(self.tell())
        return self._stream.read(size)

    def seek(self, position: int) -> int:
        self._check(position)
        return self._stream.seek(position)

    def _check(self, position: int) -> None:
        if position > self._limit:
            raise ArchiveError(Message("archives.total_too_large", limit=size_text(self._limit)))


def read_tar(name: str, data: bytes, limits: ArchiveLimits) -> dict[str, bytes]:
    """`name` is for a compressed file that is no tar: `solver.py.gz` holds `solver.py`."""
    try:
        if _decompressed(data).read(tarfile.BLOCKSIZE)[257:262] == b"ustar" or ".tar" in name:
            return _read_members(_decompressed(data), limits)
        inner = name.rpartition(".")[0] or name
        content = _decompressed(data).read(limits.file_bytes + 1)
        limits.enforce([(inner, len(content))])
        return {inner: content}
    except (*_DAMAGE, RecursionError, OverflowError) as error:
        raise ArchiveError(Message("archives.tar_damaged", reason=str(error))) from error


def _decompressed(data: bytes) -> IO[bytes]:
    for magic, decompressor in _DECOMPRESSORS.items():
        if data.startswith(magic):
            return cast(IO[bytes], decompressor(io.BytesIO(data)))
    return io.BytesIO(data)


def _read_members(stream: IO[bytes], limits: ArchiveLimits) -> dict[str, bytes]:
    bounded = _Bounded(stream, _ROOM_FOR_CLUTTER * limits.total_bytes + _CHUNK)
    with tarfile.TarFile(
        fileobj=cast(IO[bytes], bounded), encoding="utf-8", errors="backslashreplace"
    ) as archive:
        entries = []
        for number, member in enumerate(archive, 1):
            if number > MAX_ENTRIES:
                raise ArchiveError(Message("archives.too_many_files", limit=MAX_ENTRIES))
            if not member.isdir():
                entries.append((member.name.replace("\\x", "%"), member))
        bounded.longest_read = max(limits.file_bytes, _CHUNK)
        # tarfile takes a damaged header for the end, and never reaches the stream's checksum.
        bounded.seek(archive.offset)
        while rest := bounded.read(_CHUNK):
            if rest.count(0) < len(rest):
                raise tarfile.ReadError("a header is unreadable")
        members = wanted_members(entries)
        limits.enforce((name, member.size) for name, member in members.items())
        return {name: _content(archive, name, member) for name, member in members.items()}


def _content(archive: tarfile.TarFile, name: str, member: tarfile.TarInfo) -> bytes:
    file = archive.extractfile(member) if member.isreg() else None
    if file is None:
        raise ArchiveError(Message("archives.link_in_archive", name=name))
    return file.read()
