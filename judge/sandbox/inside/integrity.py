"""Tells a damaged sandbox from a faulty solver.

When a root filesystem is made, a manifest in it records each file's size, mode and checksum.
The comparison runs inside the sandbox, so that it sees the files as the solver does.
"""

from __future__ import annotations

import marshal
import os
import stat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    Entry = tuple[int, "int | str", int]
    """The mode; a file's size or a link's target; a file's checksum."""

# The kind of file, and who may read and run it.
_COMPARED_MODE = 0o170555


def entry(mode: int, content: bytes | str = b"") -> Entry:
    """For a file with its bytes, a link with its target, or a folder."""
    if isinstance(content, str):
        return stat.S_IFLNK, content, 0
    return mode & _COMPARED_MODE, len(content), _checksum(content)


def encode(entries: Mapping[str, Entry]) -> bytes:
    """A manifest of paths that are relative to the folder in which it will lie."""
    body = marshal.dumps(sorted(entries.items()), 2)
    return _checksum(body).to_bytes(4, "big") + body


def write(manifest: str, paths: Iterable[str]) -> None:
    """Record these files, links and folders as they are now."""
    top = os.path.dirname(manifest)
    entries = {os.path.relpath(path, top): _observe(path, True) for path in paths}
    with open(manifest, "wb") as file:
        file.write(encode(entries))
    os.chmod(manifest, 0o644)


def first_damaged(manifest: str, thorough: bool) -> str:
    """The path of a file that is missing or changed, or "". Only `thorough` reads the contents."""
    path, top = manifest, os.path.join(os.path.dirname(manifest), "")
    compared = 3 if thorough else 2
    try:
        with open(manifest, "rb") as file:
            checksum, body = file.read(4), file.read()
        if checksum != _checksum(body).to_bytes(4, "big"):
            return manifest
        for name, recorded in marshal.loads(body):
            path = top + str(name)
            differs = _observe(path, thorough)[:compared] != recorded[:compared]
            # A mount hides the folder under it, and has a mode of its own.
            if differs and not os.path.ismount(path):
                return path
    except OSError:
        return path
    return ""


def _observe(path: str, thorough: bool) -> Entry:
    status = os.lstat(path)
    if stat.S_ISLNK(status.st_mode):
        return entry(status.st_mode, os.readlink(path))
    if not stat.S_ISREG(status.st_mode):
        return entry(status.st_mode)
    checksum = 0
    if thorough:
        with open(path, "rb", buffering=0) as file:
            while block := file.read(1 << 18):
                checksum = _checksum(block, checksum)
    return status.st_mode & _COMPARED_MODE, status.st_size, checksum


def _checksum(data: bytes, start: int = 0) -> int:
    if not data:
        return start
    import binascii  # Not at the top, or the supervisor would load it for every solver.

    return binascii.crc32(data, start)
