"""YAML as plain data in which every scalar is text and every part knows its line.

The usual loaders read the region `NO` as false and `01` as 1, and let a repeated key pass.
"""

import difflib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import yaml

from judge.core.errors import Flaw, ProblemError
from judge.core.locales import locales
from judge.core.messages import NO_MESSAGE, Message
from judge.files.full_width import FullWidthLoader, full_width_remedy
from judge.files.text import EncodingError, decode

KeyPath = tuple[str | int, ...]
DATA_KEY = "input"
"""In a file whose keys are folded, what stands under this key is a program's data, not settings.
Its keys keep their spelling, and numbers, true, false and null are text only if quoted."""

# A leading zero makes text, such as a row of digits.
_DATUM = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?|[Tt]rue|[Ff]alse|null|~|")
_TEXT_KEYS = ("title", "name", "description", *locales())
"""In a file whose keys are folded, these hold prose. A language is a key of `title_in`."""
_MAX_DEPTH = 12
_MAX_VALUES = 100_000
_WHOLE_NUMBER = re.compile(r"[-+]?\d{1,100}")
_NOTHING = ("", "~", "null", "Null", "NULL")


@dataclass(frozen=True)
class Document:
    file: str
    data: Any
    lines: dict[KeyPath, int] = field(default_factory=dict)
    warnings: tuple[Flaw, ...] = ()

    def line(self, path: KeyPath) -> int | None:
        """The line of this part, or of the nearest part around it."""
        known = (path[:length] for length in range(len(path), -1, -1))
        return next((self.lines[part] for part in known if part in self.lines), None)

    def flaw(self, path: KeyPath, message: Message, remedy: Message = NO_MESSAGE) -> Flaw:
        return Flaw(self.file, self.line(path), message, remedy)


def read_text(file: str, content: bytes) -> tuple[str, tuple[Flaw, ...]]:
    """An author's file as text, with a warning if its encoding had to be guessed."""
    try:
        decoded = decode(content)
    except EncodingError as error:
        raise ProblemError([Flaw(file, error.line, error.message)]) from None
    warning = Flaw(file, None, Message("text.guessed", encoding=decoded.encoding))
    return decoded.text, (warning,) if decoded.guessed else ()


def read_yaml(
    file: str, content: bytes, *, fold_keys: bool = False, with_ints: bool = False
) -> Document:
    """With `fold_keys`, keys ignore letter case, and spaces and hyphens count as underscores.

    With `with_ints`, a whole number that is not quoted is an int, as a key too. A tag is refused.
    """
    text, warnings = read_text(file, content)
    events = FullWidthLoader.events(text, _TEXT_KEYS if fold_keys else ())
    builder = _Builder(file, events, fold_keys, with_ints)
    try:
        return Document(file, builder.document(), builder.lines, warnings)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        remedy = Message("yaml.check_syntax")
        marks = filter(None, (error.problem_mark, error.context_mark))
        lines = (each for mark in marks for each in text.splitlines()[mark.line : mark.line + 1])
        if cause := full_width_remedy("".join(each.partition("#")[0] for each in lines)):
            remedy = cause
        elif with_ints and "block scalar" in str(error.context):
            remedy = Message("yaml.bar_remedy")
        flaw = Flaw(file, line, Message("yaml.invalid", why=str(error.problem)), remedy)
    except yaml.YAMLError:
        flaw = Flaw(file, None, Message("yaml.not_text"), Message("yaml.not_text_remedy"))
    raise ProblemError([flaw])


def write_yaml(data: Mapping[str, Any]) -> bytes:
    return yaml.safe_dump(
        data, allow_unicode=True, sort_keys=False, default_flow_style=None
    ).encode()


def fold(word: str) -> str:
    return "_".join(word.lower().replace("-", " ").split())


def closest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    folded = {choice.lower(): choice for choice in choices}
    matches = difflib.get_close_matches(word.lower()[:100], folded, n=1, cutoff=cutoff)
    return folded[matches[0]] if matches else None


def suggest(word: str, choices: Iterable[str]) -> Message:
    choices = list(choices)
    match = closest(word, choices)
    if match:
        return Message("yaml.did_you_mean", name=repr(match))
    return Message("yaml.use_one_of", choices=choices)


class _Builder:
    def __init__(
        self, file: str, events: Iterator[yaml.Event], fold_keys: bool, with_ints: bool
    ) -> None:
        self.file = file
        self.events = events
        self.fold_keys = fold_keys
        self.with_ints = with_ints
        self.lines: dict[KeyPath, int] = {}
        self.anchors: dict[str | None, tuple[Any, int]] = {}
        self.values = 0

    def document(self) -> Any:
        data = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                value = self.value(event, ())
                if data and value:
                    raise self.error(
                        event,
                        Message("yaml.second_document"),
                        Message("yaml.second_document_remedy"),
                    )
                data = data or value
        return data

    def value(self, event: yaml.NodeEvent, path: KeyPath) -> Any:
        self.lines.setdefault(path, _line(event))
        before = self.values
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.error(event, Message("yaml.no_anchor", name=str(event.anchor)))
            value, size = self.anchors[event.anchor]
            self.values += size
        elif isinstance(event, yaml.ScalarEvent) and self.is_data(path):
            value = self.datum(event)
        elif isinstance(event, yaml.ScalarEvent):
            is_item = bool(path) and isinstance(path[-1], int)
            blank = not event.style and event.value in _NOTHING and not is_item
            value = None if blank else self.scalar(event, self.text(event))
        elif len(path) >= _MAX_DEPTH:
            raise self.error(event, Message("yaml.too_deep", most=_MAX_DEPTH))
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.value(item, (*path, i)) for i, item in enumerate(self.children())]
        else:
            value = self.mapping(path)
        self.values += 1
        if self.values > _MAX_VALUES:
            raise self.error(event, Message("yaml.too_many_values", most=_MAX_VALUES))
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self.anchors[event.anchor] = value, self.values - before
        return value

    def mapping(self, path: KeyPath) -> dict[str | int, Any]:
        mapping: dict[str | int, Any] = {}
        children = self.children()
        for event in children:
            if not isinstance(event, yaml.ScalarEvent):
                raise self.error(event, Message("yaml.key_not_plain"))
            text = fold(self.text(event)) if self.fold_keys else self.text(event).strip()
            key = self.datum(event) if self.is_data(path) else self.scalar(event, text)
            if key in mapping:
                message = Message(
                    "yaml.key_twice", name=repr(event.value), line=self.lines[(*path, key)]
                )
                raise self.error(event, message, Message("yaml.keep_one"))
            self.lines[(*path, key)] = _line(event)
            mapping[key] = self.value(next(children), (*path, key))
        merged = mapping.pop("<<") if isinstance(mapping.get("<<"), dict) else {}
        return merged | mapping

    def children(self) -> Iterator[yaml.NodeEvent]:
        while isinstance(event := next(self.events), yaml.NodeEvent):
            yield event

    def scalar(self, event: yaml.ScalarEvent, text: str) -> str | int:
        if self.with_ints and event.tag:
            # YAML would drop the `!` of `! (a == b)`, and so reverse its meaning.
            raise self.error(event, Message("yaml.tag"), Message("yaml.tag_remedy"))
        is_int = self.with_ints and not event.style and _WHOLE_NUMBER.fullmatch(text)
        return int(text) if is_int else text

    def text(self, event: yaml.ScalarEvent) -> str:
        # An escape such as "\ud800" would otherwise make text that cannot be stored.
        return event.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

    def is_data(self, path: KeyPath) -> bool:
        return self.fold_keys and DATA_KEY in path

    def datum(self, event: yaml.ScalarEvent) -> Any:
        text = self.text(event)
        if event.style or not _DATUM.fullmatch(text):
            return text
        return yaml.safe_load(text)

    def error(
        self, event: yaml.Event, message: Message, remedy: Message = NO_MESSAGE
    ) -> ProblemError:
        return ProblemError([Flaw(self.file, _line(event), message, remedy)])


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1
