"""A zip that is sent while it is being made, with names that unpack safely anywhere."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from datetime import datetime, tzinfo
from pathlib import PurePosixPath
from typing import Any

from django.http import StreamingHttpResponse

from judge.course.web.pages import disposition

Entry = tuple[Sequence[str], bytes, datetime]
"""The parts of its path, its content, and its time."""

_LONGEST_NAME_BYTES = 120
_DEEPEST = 8
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)


def safe_name(name: str) -> str:
    """One part of a path, which unpacks as just that on Windows, macOS and Linux."""
    name = unicodedata.normalize("NFC", name)
    name = "".join(c if c.isprintable() and c not in '<>:"/\\|?*' else "_" for c in name)
    if len(name.encode()) > _LONGEST_NAME_BYTES:
        suffix = PurePosixPath(name).suffix[:10]
        room = _LONGEST_NAME_BYTES - len(suffix.encode())
        name = name.encode()[:room].decode(errors="ignore") + suffix
    name = name.strip().rstrip(". ")
    return f"_{name}" if not name or name.startswith("-") or _DEVICE.match(name) else name


class Paths:
    """Gives each file a path of its own, also where letter case makes no difference."""

    def __init__(self) -> None:
        self._files: set[str] = set()
        self._folders: set[str] = set()

    def take(self, parts: Sequence[str]) -> str:
        *folders, last = map(safe_name, parts)
        above = ""
        for folder in folders[:_DEEPEST]:
            above = _free(above, folder, self._files)
            self._folders.add(above.casefold())
            above += "/"
        path = _free(above, last, self._files, self._folders)
        self._files.add(path.casefold())
        return path


def _free(folder: str, name: str, *taken: set[str]) -> str:
    path, number, split = folder + name, 1, PurePosixPath(name)
    while any(path.casefold() in each for each in taken):
        number += 1
        path = f"{folder}{split.stem} ({number}){split.suffix}"
    return path


class _Pipe(io.RawIOBase):
    """It cannot seek, so that `zipfile` never goes back to what has been sent."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, data: Any) -> int:
        self._chunks.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)


def _zipped(files: Iterator[Entry], zone: tzinfo) -> Iterator[bytes]:
    pipe, paths = _Pipe(), Paths()
    with zipfile.ZipFile(pipe, "w") as archive:
        for parts, data, time in files:
            local = time.astimezone(zone).timetuple()[:6]
            entry = zipfile.ZipInfo(paths.take(parts), local)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=1)
            yield pipe.drain()
    yield pipe.drain()


def zip_response(files: Iterator[Entry], name: str, zone: tzinfo) -> StreamingHttpResponse:
    """It holds one file at a time in memory. `files` is read after the request's language has been
    put away."""
    headers = {"Content-Disposition": disposition(name)}
    return StreamingHttpResponse(_zipped(files, zone), "application/zip", headers=headers)
