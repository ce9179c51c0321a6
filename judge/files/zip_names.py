"""The names in a zip, as their author saw them.

A zip can say that a name is UTF-8, or repeat it as UTF-8 in an extra field. Windows often does
neither, and writes the name in the code page of its own language.
"""

import re
import struct
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from judge.files.text import Decoded, EncodingError, decode

_UTF8_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075
# For names in a zip, Western and Russian Windows use their DOS code pages.
_CODE_PAGES = ("gb18030", "cp932", "big5hkscs", "cp949", "cp850", "cp866")
# The second byte of a character may be one of ASCII's, from "@" on.
_WORD = re.compile(rb"(?:[\x80-\xff][@-~]?|[A-Za-z])+")


@dataclass(frozen=True)
class Names:
    paths: tuple[str, ...]
    """In the order given, with forward slashes. They are not yet checked for safety."""
    encoding: str = ""
    """The encoding that was named or guessed; empty if the names needed neither."""
    guessed: bool = False


def member_names(archive: zipfile.ZipFile, encoding: str | None = None) -> Names:
    """A name for each of `archive.infolist()`."""
    return decode_names(map(_stored_name, archive.infolist()), encoding)


def decode_names(names: Iterable[str | bytes], encoding: str | None = None) -> Names:
    """Paths as text. One encoding is chosen for all, since one name is too short to tell by.

    Different bytes never give the same text. What does not decode is spelt out, as in `%c9%fa`.
    """
    names = list(names)
    # No encoding uses the byte of "/" inside a character. Several use that of "\".
    parts = {part for name in names if isinstance(name, bytes) for part in name.split(b"/")}
    foreign = sorted(part for part in parts if not part.isascii())
    chosen = _choose_encoding(foreign, encoding)
    texts = _distinct_texts(foreign, chosen.codec)
    paths = (
        name
        if isinstance(name, str)
        else "/".join(texts.get(part) or part.decode() for part in name.split(b"/"))
        for name in names
    )
    shown = "" if chosen.codec == "utf-8" else chosen.encoding
    return Names(tuple(path.replace("\\", "/") for path in paths), shown, chosen.guessed)


def _choose_encoding(parts: Iterable[bytes], encoding: str | None) -> Decoded:
    # Ids and English words say nothing about the encoding, and mislead the detector.
    words = {word for part in parts for word in _WORD.findall(part) if not word.isascii()}
    with suppress(EncodingError):
        return decode(b"\n".join(sorted(words)), encoding, errors="replace", among=_CODE_PAGES)
    return Decoded("", "utf-8")


def _distinct_texts(parts: Iterable[bytes], codec: str) -> Mapping[bytes, str]:
    texts = {part: _text(part, codec) for part in parts}
    # Some code pages have two codes for one character.
    uses = Counter(texts.values())
    return {part: text if uses[text] == 1 else _text(part, "ascii") for part, text in texts.items()}


def _text(part: bytes, codec: str) -> str:
    with suppress(UnicodeError):
        return part.decode(codec)
    return "".join(chr(byte) if byte < 0x80 and byte != 0x5C else f"%{byte:02x}" for byte in part)


def _stored_name(member: zipfile.ZipInfo) -> str | bytes:
    """Text if the zip declares the name's encoding, and else its bytes."""
    if member.flag_bits & _UTF8_FLAG:
        return member.orig_filename
    # zipfile has read the bytes as code page 437, which loses nothing.
    raw, extra = member.orig_filename.encode("cp437"), member.extra
    # The field holds its version and a checksum, which shows whether the entry was renamed since.
    start = struct.pack("<BI", 1, zlib.crc32(raw))
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == _UNICODE_PATH_FIELD and field.startswith(start):
            with suppress(UnicodeError):
                return field.removeprefix(start).decode() or raw
    return raw
