"""What the judge tells people, as a code with values.

    Message("intake.empty_file", name="solver.py")

The words are in `wording/intake.toml`, under the key `empty_file`, and nowhere else. Logic looks
at `code` and `values`, never at the words. A message is worded in the language of the moment, and
`translated` words it again for another reader.
"""

import string
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from judge.core.locales import ENGLISH, catalogue, current_locale

WORDING = Path(__file__).with_name("wording")
_LONGEST_LIST = 6
_VERBATIM = "common.verbatim"
_IN_LANGUAGES = "common.in_languages"
_T = TypeVar("_T")

Value = str | int | float | Sequence["Value"]
"""A message is a `str`, so one message may be a value of another."""
Wording = str | Mapping[str, str]
"""A format string, or one for each of `one` and `other`, which the value `count` chooses from."""


class Message(str):
    """Text that keeps the code and the values that it was made from.

    It is a `str` because the result's `message` attributes are public, as text. Slicing or joining
    messages gives plain text, which cannot be translated: make a message of messages instead.
    """

    __slots__ = ("code", "locale", "values")
    code: str
    locale: str
    values: Mapping[str, Value]

    def __new__(cls, code: str, /, **values: Value) -> Self:
        text = _Formatter().vformat(_template(code, values), (), values)
        return cls.restore(text, code, values, current_locale())

    @classmethod
    def restore(
        cls, text: str, code: str, values: Mapping[str, Value], locale: str = ENGLISH
    ) -> Self:
        """A message that was worded earlier, perhaps by a release that had other codes."""
        message = super().__new__(cls, text)
        message.code, message.values, message.locale = code, values, locale
        return message

    @classmethod
    def verbatim(cls, text: str) -> Self:
        """Words that are not ours, such as a compiler's or a TA's."""
        return cls.restore(text, _VERBATIM, {"text": text})

    @classmethod
    def in_languages(cls, text: str, translations: Mapping[str, str]) -> Self:
        """An author's words with the author's own translations, by locale."""
        return cls.restore(text, _IN_LANGUAGES, {**translations, "text": text}, locale="")

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[Any, ...]]:
        return self.restore, (str.__str__(self), self.code, self.values, self.locale)

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: Any, _handler: Any) -> Any:
        from pydantic_core import core_schema

        return core_schema.no_info_after_validator_function(cls.verbatim, core_schema.str_schema())


NO_MESSAGE = Message.verbatim("")


def code_of(text: str) -> str:
    """A message's code; that of a verbatim message for plain text."""
    return text.code if isinstance(text, Message) else NO_MESSAGE.code


def sentences(*messages: Message) -> Message:
    """Whole sentences, one after the other. Empty ones are left out."""
    kept = [message for message in messages if message]
    if len(kept) < 2:
        return kept[0] if kept else NO_MESSAGE
    return Message("common.sentences", first=kept[0], rest=sentences(*kept[1:]))


def translated(value: _T) -> _T:
    """A message in the language of the moment. Anything else comes back as it is."""
    if not isinstance(value, Message) or value.locale == current_locale():
        return value
    if value.code == _VERBATIM:
        return value
    if value.code == _IN_LANGUAGES:
        text = str(value.values.get(current_locale(), value.values["text"]))
        return cast(_T, Message.restore(text, value.code, value.values, current_locale()))
    try:
        return cast(_T, Message(value.code, **value.values))
    except (KeyError, FileNotFoundError):
        # An earlier release stored it, under a code or with values that this one does not have.
        return value


def all_translated(tree: _T) -> _T:
    """A tree of dataclasses, tuples, lists and dicts, with each of its messages `translated`."""
    if isinstance(tree, str | int | float | None):
        return translated(tree)
    if isinstance(tree, tuple | list):
        items = list(map(all_translated, tree))
        same = all(new is old for new, old in zip(items, tree, strict=True))
        return tree if same else cast(_T, type(tree)(items))
    changed = {
        name: new
        for name, member in members(tree).items()
        if (new := all_translated(member)) is not member
    }
    return cast(_T, with_members(tree, changed))


def members(tree: object) -> Mapping[Any, Any]:
    """A dict's items, or a dataclass's fields."""
    if isinstance(tree, Mapping):
        return tree
    return {name: getattr(tree, name) for name in getattr(tree, "__dataclass_fields__", ())}


def with_members(tree: Any, changed: Mapping[Any, Any]) -> Any:
    if not changed:
        return tree
    return replace(tree, **changed) if is_dataclass(type(tree)) else {**tree, **changed}


@cache
def wordings(area: str) -> Mapping[str, Wording]:
    """One file of `wording/`, read when it is first needed."""
    return tomllib.loads((WORDING / f"{area}.toml").read_text(encoding="utf-8"))


@cache
def placeholders(code: str) -> frozenset[str]:
    """The names of the values that a code's wording needs."""
    area, _, key = code.partition(".")
    wording = wordings(area)[key]
    texts = [wording] if isinstance(wording, str) else ["{count}", *wording.values()]
    fields = (name for text in texts for _, name, _, _ in string.Formatter().parse(text))
    return frozenset(filter(None, fields))


def _template(code: str, values: Mapping[str, Value]) -> str:
    area, _, key = code.partition(".")
    wording = wordings(area)[key]
    translations = catalogue(current_locale(), area)
    if isinstance(wording, str):
        return translations.pgettext(key, wording)
    count = cast(int, values["count"])
    return translations.npgettext(key, wording["one"], wording["other"], count)


class _Formatter(string.Formatter):
    """Python's format specifications, `capital`, and for lists `and`, `or` and `commas`."""

    def format_field(self, value: Any, format_spec: str) -> str:
        value = translated(value)
        if format_spec == "capital":
            return f"{value[:1].upper()}{value[1:]}"
        if format_spec not in ("and", "or", "commas"):
            return format(value, format_spec)
        items = [format(translated(item)) for item in value]
        comma = Message("common.comma")
        if format_spec != "commas" and len(items) > _LONGEST_LIST:
            shown = _LONGEST_LIST - 1
            items[shown:] = [Message("common.more", count=len(items) - shown)]
        if format_spec == "commas" or len(items) < 2:
            return comma.join(items)
        code = "common.and" if format_spec == "and" else "common.or"
        return Message(code, first=comma.join(items[:-1]), last=items[-1])
