"""Turns any value into bounded, storable JSON. The host applies it again to what comes out."""

from __future__ import annotations

from _collections_abc import Iterator, Mapping, Sequence, Set, ValuesView

from . import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_INTEGERS = 2**53
_COLLECTIONS = (list, tuple, Sequence, Set, Iterator, ValuesView)


class TooLarge(Exception):
    pass


def text(value: str, characters: int = limits.TEXT_CHARACTERS) -> str:
    """Without lone surrogates and NUL, which UTF-8 and PostgreSQL refuse."""
    start = str.__getitem__(value, slice(characters))
    return start.encode("utf-8", "replace").decode().replace("\0", "\ufffd")


def short_repr(value: object) -> str:
    import reprlib

    try:
        shown = reprlib.repr(value)
    except Exception:
        shown = ""
    # The default repr holds an address, which would differ from run to run.
    return text(shown, 80) if shown[:1] not in "<" else f"<{text(type(value).__name__, 80)}>"


def label(value: object) -> str | int:
    """A variable or a value as an event carries it."""
    if isinstance(value, str):
        return text(value)
    if isinstance(value, int) and not isinstance(value, bool) and abs(value) < _INTEGERS:
        return int(value)
    return short_repr(value)


def plain(value: object, depth: int = limits.ANSWER_DEPTH) -> object:
    """Each item of a generator is copied as it is yielded, since many yield one mutated list."""
    items_left = limits.ANSWER_ITEMS
    characters_left = limits.RECORD_BYTES

    def convert(value: Any, depth: int) -> object:
        nonlocal items_left, characters_left
        items_left -= 1
        if items_left < 0 or characters_left < 0:
            raise TooLarge
        if value is None or value is True or value is False:
            return value
        if isinstance(value, str):
            characters_left -= len(value)
            return text(value)
        if isinstance(value, (int, float)) and abs(value) < _INTEGERS:
            return int(value) if isinstance(value, int) else float(value)
        if depth and type(value) in (list, tuple) and _small_integers(value):
            items_left -= len(value)
            if items_left < 0:
                raise TooLarge
            return list(value)
        if depth and isinstance(value, (dict, Mapping)):
            return {str(label(key)): convert(item, depth - 1) for key, item in value.items()}
        if depth and isinstance(value, _COLLECTIONS) and not isinstance(value, (bytes, bytearray)):
            return [convert(item, depth - 1) for item in value]
        return {"$repr": short_repr(value) if depth else "..."}

    return convert(value, depth)


def _small_integers(row: Sequence[int]) -> bool:
    return set(map(type, row)) == {int} and min(row) > -_INTEGERS and max(row) < _INTEGERS
