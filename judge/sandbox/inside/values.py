"""Turns any value into bounded, storable JSON. The host applies it again to what comes out."""

from __future__ import annotations

from _collections_abc import Iterator, Mapping, Sequence, Set, ValuesView

from . import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Label = str | int | tuple[Any, ...]

_INTEGERS = 2**53
_SHORT_TEXT = 32
_SCALARS = frozenset({int, str})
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


def label(value: Any, depth: int = 3) -> Label:
    """A variable, a value or a dict's key: text, an int or a tuple of those, or else its repr."""
    if isinstance(value, str):
        return text(value)
    if isinstance(value, int):
        if not isinstance(value, bool) and abs(value) < _INTEGERS:
            return int(value)
    elif depth and isinstance(value, (tuple, list)):
        if len(value) <= limits.TUPLE_ITEMS:
            return tuple([label(item, depth - 1) for item in value])
    elif depth and _is_array(value):
        return label(_from_array(value), depth - 1)
    return short_repr(value)


def plain(value: object, depth: int = limits.ANSWER_DEPTH, *, tagged: bool = False) -> object:
    """Each item of a generator is copied as it is yielded, since many yield one mutated list.

    JSON has no tuples, and only text as keys. If `tagged`, a tuple becomes `{"tuple": items}` and
    a dict `{"dict": [key, value, key, value, ...]}`, from which `untagged` makes them again.
    """
    items_left = limits.ANSWER_ITEMS
    characters_left = limits.RECORD_BYTES
    seen: set[int | str] = set()

    def take_whole(row: Any) -> bool:
        """Many solutions are rows of the same few names and numbers, which need no converting."""
        nonlocal items_left
        if len(row) > items_left or not _SCALARS.issuperset(map(type, row)):
            return False
        if not seen.issuperset(row):
            if not all(map(_is_short, row)):
                return False
            seen.update(row)
        items_left -= len(row)
        return True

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
            if isinstance(value, int):
                return int(value)
            return _whole(float(value)) if _is_array(value) else float(value)
        if not depth:
            return {"$repr": "..."}
        if type(value) in (list, tuple) and take_whole(value):
            items = list(value)
        elif isinstance(value, (dict, Mapping)):
            if not tagged:
                return {str(label(key)): convert(item, depth - 1) for key, item in value.items()}
            pairs = ((label(key), convert(item, depth - 1)) for key, item in value.items())
            return {"dict": [part for pair in pairs for part in pair]}
        elif isinstance(value, _COLLECTIONS) and not isinstance(value, (bytes, bytearray)):
            items = [convert(item, depth - 1) for item in value]
        elif _is_array(value):
            return convert(_from_array(value), depth - 1)
        else:
            return {"$repr": short_repr(value)}
        return {"tuple": items} if tagged and isinstance(value, tuple) else items

    return convert(value, depth)


def untagged(value: Any) -> Any:
    """Tuples and dicts again, from bounded JSON that has them tagged."""
    if type(value) is list:
        return [untagged(item) for item in value]
    if type(value) is dict:
        if type(items := value.get("tuple")) is list:
            return tuple(map(untagged, items))
        if type(items := value.get("dict")) is list:
            if _SCALARS.issuperset(map(type, items)):
                return dict(zip(items[::2], items[1::2], strict=False))
            return {label(items[i - 1]): untagged(items[i]) for i in range(1, len(items), 2)}
    return value


def _is_array(value: object) -> bool:
    """Such as NumPy's arrays and numbers, which give plain ones from `tolist`."""
    return hasattr(type(value), "tolist")


def _from_array(array: Any) -> Any:
    """`numpy.zeros` makes floats unless it is told otherwise, so there 3.0 means 3."""
    items = array.tolist()
    return _whole(items) if getattr(getattr(array, "dtype", None), "kind", "") == "f" else items


def _whole(value: Any) -> Any:
    if type(value) is list:
        return [_whole(item) for item in value]
    return int(value) if type(value) is float and value.is_integer() else value


def _is_short(value: int | str) -> bool:
    """And stays as it is."""
    if isinstance(value, int):
        return abs(value) < _INTEGERS
    return len(value) <= _SHORT_TEXT and text(value) == value
