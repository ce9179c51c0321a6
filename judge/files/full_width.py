"""Punctuation as a Chinese keyboard types it: read as YAML's own, or named as the cause.

A sign is replaced only where it gives the file its structure. Inside a text it stays.
"""

import io
import re
import unicodedata
from collections.abc import Collection, Iterator

import yaml

from judge.core.messages import NO_MESSAGE, Message

_PLAIN = str.maketrans("【】、。“”‘’", "[],.\"\"''")
_SIGN = re.compile("[\uff01-\uff5e【】、。“”‘’]")
_SPACES = {"\u3000": "  ", "\u00a0": " "}
_LOOK_AHEAD = 1024
_COMMAS = "，、；"
_END = r"\s*(?:$|#|[,，、；\]】］}｝:：])"
_ITEM_END = re.compile(_END)
_BRACKETED = re.compile(r"[【［｛][^\[{【［｛】］｝]*[】］｝](?!\s*(?:$|#|[,，、；\]】］}｝]))")
_QUOTED = re.compile(rf"(?:[“”＂]([^“”＂\"]*)[“”＂\"]|[‘’＇]([^‘’＇']*)[‘’＇'])(?={_END})")
_NUMBER = re.compile(r"[-+－＋\d.．]+(?=\s*(?:$|#|[,，、；\]】］}｝]|[:：]))")
_KEY = re.compile(r"([^:：#]*?)\s*(?:：(?![^\[{【：]*:(?:\s|$))|:[\u3000\u00a0])")
_FLOW_TEXT = re.compile(r"(?:[^,\[\]{}:]|:(?=\S))*")
_NEXT_KEY = re.compile(r"[，、；]\s*[A-Za-z_][A-Za-z_ -]*[:：]|(?<=\d)[，、；][^，、；]+[:：]")


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_PLAIN)


def full_width_remedy(text: str, unless_in: str = "") -> Message:
    """Names the first full-width sign of a text that could not be read, if it has one."""
    for sign in _SIGN.findall(text):
        if sign not in unless_in:
            return Message("yaml.full_width", wrong=repr(sign), right=repr(plain(sign)))
    return NO_MESSAGE


class FullWidthLoader(yaml.BaseLoader):
    """Mends the text just ahead of the scanner, which knows what may come next."""

    def __init__(self, text: str, text_keys: Collection[str]) -> None:
        # From a stream the buffer stays short, so that mending it costs little.
        super().__init__(io.StringIO(text))
        self.text_keys = text_keys
        self.brackets: list[str] = []
        self.last_word = ""
        self.in_value = False

    @classmethod
    def events(cls, text: str, text_keys: Collection[str]) -> Iterator[yaml.Event]:
        """The values of `text_keys` are prose, even if they look like a list or a quotation."""
        loader = yaml.BaseLoader(text) if text.isascii() else cls(text, text_keys)
        while loader.check_event():
            yield loader.get_event()  # type: ignore[no-untyped-call]

    def scan_to_next_token(self) -> None:
        while True:
            super().scan_to_next_token()
            first = self.peek()
            if first not in _SPACES and first != "＃":
                break
            self.put(0, 1, _SPACES.get(first, "#"))
        del self.brackets[self.flow_level :]
        ahead = re.split("[\r\n\0]", self.prefix(_LOOK_AHEAD))[0]
        if not ahead.isascii():
            self.mend(ahead)
        first = self.peek()
        if first in "[{":
            self.brackets.append(first)
        self.in_value = first == ":"

    def scan_plain(self) -> yaml.ScalarToken:
        token: yaml.ScalarToken = super().scan_plain()
        token.value = token.value.rstrip("".join(_SPACES))
        self.last_word = token.value.lower()
        return token

    def mend(self, ahead: str) -> None:
        first = ahead[0]
        is_value = self.in_value and (self.flow_level > 0 or self.column > self.indent)
        is_prose = is_value and self.last_word in self.text_keys
        if first == "：" or (first in "-－:" and ahead[1:2].isspace()):
            self.put(0, 1, plain(first) + " " * (first == "："))
            if ahead[1:2] in _SPACES and first != "：":
                self.put(1, 2, " ")
        elif self.flow_level and first in f"{_COMMAS}】］｝":
            self.put(0, 1, "," if first in _COMMAS else plain(first))
        elif first in "[]{},\"'|>":
            return
        elif not is_prose and first in "【［｛" and not _BRACKETED.match(ahead):
            self.put(0, 1, plain(first))
        elif not is_prose and (quoted := _QUOTED.match(ahead)):
            self.put(0, quoted.end(), "'" + quoted[0][1:-1].replace("'", "''") + "'")
        else:
            if not is_prose and (number := _NUMBER.match(ahead)):
                self.put(0, number.end(), plain(number[0]))
            if self.flow_level:
                self.end_item(ahead, may_be_key=not is_value)
            elif self.allow_simple_key and not is_prose and (key := _KEY.match(ahead)):
                self.put(key.end(1), key.end(), ": ")

    def end_item(self, ahead: str, may_be_key: bool) -> None:
        """Inside brackets, finds the sign that ends this text."""
        text = found[0] if (found := _FLOW_TEXT.match(ahead)) else ""
        in_list = self.brackets[-1:] == ["["]
        depth = 0
        for at, sign in enumerate(text):
            depth += (sign in "【［｛（") - (sign in "】］｝）")
            if sign in "】］｝" and depth < 0 and _ITEM_END.match(ahead, at + 1):
                self.put(at, at + 1, plain(sign))
            elif sign in _COMMAS and depth <= 0 and (in_list or _NEXT_KEY.match(ahead, at)):
                self.put(at, at + 1, ",")
            elif sign == "：" and may_be_key and not in_list:
                self.put(at, at + 1, ": ")
            else:
                continue
            break

    def put(self, start: int, end: int, text: str) -> None:
        buffer, at = self.buffer, self.pointer
        if buffer[at + start : at + end] != text:
            self.buffer: str = buffer[: at + start] + text + buffer[at + end :]
