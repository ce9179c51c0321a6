"""Names for the files that a run writes, made from names that students chose."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

_RESERVED = re.compile(r"index|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_STEM_BYTES = 150


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """For each name, one for files: safe and distinct on Linux, macOS and Windows."""
    stems, taken = {}, set()
    for name in sorted(names):
        stem = "".join(c if c.isprintable() and c not in '<>:"/\\|?*' else "_" for c in name)
        stem = stem.encode()[:_STEM_BYTES].decode(errors="ignore").strip(". ")
        if not stem or stem != name or _RESERVED.fullmatch(stem) or _folded(stem) in taken:
            mark = hashlib.sha256(ascii(name).encode()).hexdigest()[:8]
            stem = f"{stem.replace('.', '_')}~{mark}"
        while _folded(stem) in taken:
            stem += "~"
        taken.add(_folded(stem))
        stems[name] = stem
    return stems


def _folded(stem: str) -> str:
    return unicodedata.normalize("NFC", stem).casefold()
