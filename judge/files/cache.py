"""Bytes that are slow to compute, kept in the user's cache.

The cache only saves time: if a file is damaged or cannot be written, the bytes are computed again.
"""

import hashlib
import secrets
from collections.abc import Callable
from contextlib import suppress

from platformdirs import user_cache_path


def cached_bytes(name: str, compute: Callable[[], bytes]) -> bytes:
    """`name` is a relative path, which must change whenever `compute` would give other bytes."""
    file = user_cache_path("judge") / name
    with suppress(OSError):
        checksum, _, data = file.read_bytes().partition(b"\n")
        if checksum == _checksum(data):
            return data
    data = compute()
    draft = file.with_name(f"draft-{secrets.token_hex(8)}")
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(_checksum(data) + b"\n" + data)
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    return data


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()
