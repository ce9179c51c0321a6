"""What the judge tells people, as a code with values.

    Message("intake.empty_file", name="solver.py")

The words are in `wording/intake.toml`, under the key `empty_file`, and nowhere else. Logic looks
at `code` and `values`, never at the words.
"""

import string
import tomllib
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Self

WORDING = Path(__file__).with_name("wording")
_LONGEST_LIST = 6

Value = str | int | float | Sequence["Value"]
"""A message is a `str`, so one message may be a value of another."""
Wording = str | Mapping[str, str]
"""A format string, or one for each of `one` and `other`, which the value `count` chooses from."""


class Message(str):
    """English text that keeps the code and the values that it was made from.

    It is a `str` because the result's `message` attributes are public, as text. Slicing or joining
    messages gives plain text, which cannot be translated: make a message of messages instead.
    """

    __slots__ = ("code", "values")
    code: str
    values: Mapping[str, Value]

    def __new__(cls, code: str, /, **values: Value) -> Self:
        return cls.restore(_Formatter().vformat(_template(code, values), (), values), code, values)

    @classmethod
    def restore(cls, text: str, code: str, values: Mapping[str, Value]) -> Self:
        """A message that was worded earlier, perhaps by a release that had other codes."""
        message = super().__new__(cls, text)
        message.code, message.values = code, values
        return message

    @classmethod
    def verbatim(cls, text: str) -> Self:
        """Words that are not ours, such as a compiler's or a TA's."""
        return cls.restore(text, "common.verbatim", {"text": text})

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[Any, ...]]:
        return self.restore, (str.__str__(self), self.code, self.values)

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
    if isinstance(wording, str):
        return wording
    return wording["one" if values["count"] == 1 else "other"]


class _Formatter(string.Formatter):
    """Python's format specifications, `capital`, and for lists `and`, `or` and `commas`."""

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "capital":
            return f"{value[:1].upper()}{value[1:]}"
        if format_spec not in ("and", "or", "commas"):
            return format(value, format_spec)
        items = [format(item) for item in value]
        if format_spec != "commas" and len(items) > _LONGEST_LIST:
            shown = _LONGEST_LIST - 1
            items[shown:] = [Message("common.more", count=len(items) - shown)]
        if format_spec == "commas" or len(items) < 2:
            return ", ".join(items)
        code = "common.and" if format_spec == "and" else "common.or"
        return Message(code, first=", ".join(items[:-1]), last=items[-1])
