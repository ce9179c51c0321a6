"""A pseudo-locale: every text that goes through a catalogue comes out in full-width letters.

What is still in ASCII letters is a user's own text, or English that nobody can translate.
"""

import gettext
import re
from contextlib import contextmanager
from html.parser import HTMLParser
from unittest import mock

from judge.core import locales

_KEPT = re.compile(r"(\{[^{}]*\}|%\(\w+\)s|<[^<>]*>|&\w+;)")
_WIDE = {code: code + 0xFEE0 for code in range(128) if chr(code).isalpha()}
_CODE = {"code", "kbd", "pre", "samp", "script", "style", "textarea"}
_SPOKEN = {"alt", "aria-label", "placeholder", "title", "data-confirm"}


def widened(text):
    pieces = _KEPT.split(text)
    return "".join(piece if i % 2 else piece.translate(_WIDE) for i, piece in enumerate(pieces))


class _Wide(gettext.NullTranslations):
    def gettext(self, text):
        return widened(text)

    def ngettext(self, one, other, count):
        return widened(other)

    def pgettext(self, context, text):
        return widened(text)

    def npgettext(self, context, one, other, count):
        return widened(other)


@contextmanager
def pseudo_locale():
    """It stands in for `zh`, so that options and Django accept it."""
    locales.catalogue.cache_clear()
    try:
        with mock.patch.object(locales, "_compiled", lambda path: _Wide()):
            yield "zh"
    finally:
        locales.catalogue.cache_clear()


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.texts, self._code = [], 0

    def handle_starttag(self, tag, attrs):
        self._code += tag in _CODE
        self.texts += [value for name, value in attrs if name in _SPOKEN and value]

    def handle_endtag(self, tag):
        self._code -= tag in _CODE

    def handle_data(self, data):
        if not self._code:
            self.texts.append(data)


def page_text(html):
    """What a person reads or hears on a page, but for code."""
    reader = _Reader()
    reader.feed(html)
    return "\n".join(reader.texts)


def stray_words(text, own=""):
    """The English words in `text`, but for those in `own`, which is the users' own text."""
    words = re.compile(r"[A-Za-z]{3,}").findall
    return set(words(text)) - set(words(own))
