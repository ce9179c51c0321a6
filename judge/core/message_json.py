"""Keeps the codes of messages when a tree of dataclasses goes through JSON.

A message is stored as its English text, which is all that other programs need. The object that
holds it gets one more key, with the code and the values of each of its messages:

    {"message": "2 of 8 cases right",
     "codes": {"message": {"code": "scoring.cases_right", "values": {"right": 2, "count": 8}}}}

A list of messages has a list there. A value that is itself a message also keeps its `text`, so
nothing is worded again on reading, and a code that a later release has dropped does no harm.
"""

from collections.abc import Mapping, Sequence
from dataclasses import is_dataclass
from typing import Any

from judge.core.locales import ENGLISH, using_locale
from judge.core.messages import NO_MESSAGE, Message, Value, members, translated, with_members

_KEY = "codes"


def add_codes(tree: object, data: Any) -> Any:
    """Adds the codes in `tree` to `data`, which is the same tree as JSON data.

    Returns those that have no object of their own, for the enclosing object to hold.
    """
    if isinstance(tree, Message):
        return None if tree.code == NO_MESSAGE.code else _code_and_values(tree)
    if isinstance(tree, tuple | list) and isinstance(data, list):
        items = [add_codes(*pair) for pair in zip(tree, data, strict=True)]
        return items if any(items) else None
    if not isinstance(data, dict):
        return None
    codes = {
        str(name): found
        for name, member in members(tree).items()
        if (found := add_codes(member, data.get(name)))
    }
    if codes and is_dataclass(tree):
        data[_KEY] = codes
        return None
    return codes or None


def with_codes(tree: Any, data: Any, codes: Any = None) -> Any:
    """`tree`, which was read from `data`, with each message's code and values back in it."""
    if isinstance(tree, str):
        return _message(str(tree), codes) if codes else tree
    if type(tree) in (tuple, list) and isinstance(data, list):
        if not codes and not (data and isinstance(data[0], dict | list)):
            return tree
        items = list(map(with_codes, tree, data, codes or [None] * len(data)))
        same = all(new is old for new, old in zip(items, tree, strict=True))
        return tree if same else type(tree)(items)
    if not isinstance(data, dict):
        return tree
    codes = (data.get(_KEY) if is_dataclass(tree) else codes) or {}
    changed = {
        name: new
        for name, member in members(tree).items()
        if (new := with_codes(member, data.get(name), codes.get(name))) is not member
    }
    return with_members(tree, changed)


def _code_and_values(message: Message) -> dict[str, Any]:
    values = {name: stored(value) for name, value in message.values.items()}
    return {"code": message.code, "values": values}


def stored(value: Value) -> Any:
    """A message or a value as JSON data that stands by itself, with its text in English."""
    if isinstance(value, Message):
        with using_locale(ENGLISH):
            return {"text": str(translated(value)), **_code_and_values(value)}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [stored(item) for item in value]
    return value


def _message(text: str, data: Mapping[str, Any]) -> Message:
    values = {name: restored(value) for name, value in data["values"].items()}
    return Message.restore(text, data["code"], values)


def restored(data: Any) -> Any:
    """The reverse of `stored`."""
    if isinstance(data, dict):
        return _message(data["text"], data)
    return [restored(item) for item in data] if isinstance(data, list) else data
