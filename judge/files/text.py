"""The one place where bytes that people saved become text."""

import codecs
from collections.abc import Collection
from dataclasses import dataclass

from judge.core.messages import Message

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16",
    "utf-16-be": "UTF-16BE",
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "gb18030": "GBK",
    "big5hkscs": "Big5",
    "cp932": "Shift-JIS",
    "cp949": "EUC-KR",
}
"""Python's name and the usual name of each common encoding."""
# On a short file the detector is right more often when it has few to choose from. It takes French
# in Windows-1252 for Windows-1250 too often, so that one has to be named.
_DETECTED = [codec for codec in ENCODINGS if codec != "cp1250"]
# A usual name stands for the larger encoding that Windows saves under it.
_ALIASES = {"gbk": "gb18030", "gb2312": "gb18030", "shift_jis": "cp932", "big5": "big5hkscs"}
_ALIASES |= {"euc_kr": "cp949", "utf-16": "utf-16-le", "utf-8-sig": "utf-8"}
_BOMS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


class EncodingError(ValueError):
    """The bytes are not text in the encoding, or there is no encoding of that name."""

    def __init__(self, message: Message, line: int | None = None) -> None:
        super().__init__(message, line)
        self.message, self.line = message, line

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Decoded:
    text: str
    """Without the byte order mark. Line ends are as they were."""
    codec: str
    """Python's name of the encoding."""
    bom: bytes = b""
    guessed: bool = False
    """The detector chose the encoding, so whoever sees the text should be told which."""

    @property
    def encoding(self) -> str:
        """The name to show, such as `GBK`. `decode` takes it too."""
        return ENCODINGS.get(self.codec, self.codec)


def decode(
    data: bytes,
    encoding: str | None = None,
    *,
    errors: str = "strict",
    among: Collection[str] = _DETECTED,
) -> Decoded:
    """Read `data` by its byte order mark, or as UTF-8, or else in `encoding` or a detected one.

    `encoding` never overrules UTF-8, so one option can serve a run that reads files of both kinds.
    With `errors="replace"` any bytes give text, which suits what is only shown.
    The detector chooses `among` these encodings.
    """
    named = codec_name(encoding) if encoding else None
    bom = next((mark for mark in _BOMS if data.startswith(mark)), b"")
    body = data[len(bom) :]
    codec = _BOMS.get(bom) or ("utf-8" if _is_utf8(data) else named)
    guessed = codec is None
    codec = codec or _detect(data, among)
    if codec is None:
        if errors == "strict":
            raise EncodingError(Message("text.not_text"))
        codec = "utf-8"
    try:
        return Decoded(body.decode(codec, errors), codec, bom, guessed)
    except UnicodeDecodeError as error:
        line = body[: error.start].decode(codec, "replace").count("\n") + 1
        message = Message("text.undecodable", encoding=ENCODINGS.get(codec, codec))
        raise EncodingError(message, line) from None


def codec_name(encoding: str) -> str:
    """Python's name for an encoding that a person typed. Raises `EncodingError` if it has none."""
    try:
        # This also refuses codecs that are not for text, such as `hex` and `idna`.
        b"a\xff".decode(encoding, "replace")
        name = codecs.lookup(encoding).name
    except (LookupError, ValueError):
        name = None
    if name in (None, "unicode-escape", "raw-unicode-escape", "punycode"):
        message = Message("text.unknown_encoding", name=encoding, known=list(ENCODINGS.values()))
        raise EncodingError(message)
    return _ALIASES.get(name, name)


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    # English in UTF-16 is valid UTF-8 too, but about half of its bytes are zero.
    return data.count(0) * 4 <= len(data)


def _detect(data: bytes, among: Collection[str]) -> str | None:
    import chardet

    # The detector warns if its answer for "no match" is not among the choices.
    last_resort = "cp1252" if "cp1252" in among else next(iter(among))
    found = chardet.detect(
        data, max_bytes=len(data), include_encodings=among, no_match_encoding=last_resort
    )["encoding"]
    return found and codec_name(found)
