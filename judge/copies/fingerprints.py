"""A program as the set of its phrases: short runs of tokens, hashed."""

import struct
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from judge.copies.tokens import Token, functions
from judge.grading.result import Source

# Fingerprints are stored. One made with another length, or other tokens, matches nothing.
PHRASE_TOKENS = 12
_MAX_TOKENS = 20_000
_MAX_CHARACTERS = 300_000


class Phrase(NamedTuple):
    digest: int
    lines: frozenset[int]


class Function(NamedTuple):
    source: Source
    lines: range
    phrases: list[Phrase]


def fingerprint(sources: Collection[Source]) -> bytes:
    """What to store of a submission in order to compare it later: a few kilobytes."""
    verbatim = _digest("".join(sorted("".join(source.text.split()) for source in sources)))
    found = sorted({phrase.digest for part in split(sources) for phrase in part.phrases})
    return struct.pack(f"<{len(found) + 1}I", verbatim, *found)


def digests(stored: bytes) -> tuple[int, ...]:
    """Those of the phrases."""
    return struct.unpack(f"<{len(stored) // 4}I", stored)[1:]


def verbatim_digest(stored: bytes) -> bytes:
    """That of the whole text, names and comments included, but for white space."""
    return stored[:4]


def split(sources: Iterable[Source]) -> Iterator[Function]:
    """The functions of a program, up to limits that no honest one comes near."""
    room, characters = _MAX_TOKENS, _MAX_CHARACTERS
    for source in sources:
        text = source.text[:characters]
        characters -= len(text)
        for tokens in functions(source.name, text):
            lines = range(tokens[0].line, tokens[-1].line + 1)
            yield Function(source, lines, list(_phrases(tokens[:room])))
            room -= len(tokens)
            if room <= 0:
                return


def _phrases(tokens: Sequence[Token]) -> Iterator[Phrase]:
    for start in range(len(tokens) - PHRASE_TOKENS + 1):
        window = tokens[start : start + PHRASE_TOKENS]
        # Numbering names by first use survives renaming, yet tells `a[b] = b` from `a[b] = c`.
        names: dict[str, str] = {}
        text = " ".join(
            names.setdefault(token.text, f"${len(names)}") if token.is_name else token.text
            for token in window
        )
        yield Phrase(_digest(text), frozenset(token.line for token in window))


def _digest(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
