"""A source file as text, for all that show it, compare it or compile it."""

import io
import tokenize

from judge.files.text import decode


def source_text(data: bytes) -> str:
    """Any bytes give text, with `\\n` for every line end and a mark for each unreadable byte."""
    text = as_python_reads(data)
    if text is None:
        text = decode(data, errors="replace").text
    # Old Windows tools end a file with Ctrl-Z.
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    return text.encode(errors="replace").decode()


def as_python_reads(data: bytes) -> str | None:
    """By the file's coding line, or as UTF-8 if it has none. None if Python would refuse it."""
    if b"\0" in data:
        return None
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        return data.decode(encoding)
    except (SyntaxError, LookupError, ValueError):
        return None
