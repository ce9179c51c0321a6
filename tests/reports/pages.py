"""Reads HTML without a browser."""

from html.parser import HTMLParser


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text = ""
        self.elements = []
        self._in_code = False
        self.feed(str(html))
        self.close()

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))
        self._in_code = tag in ("style", "script")

    def handle_data(self, data):
        if not self._in_code:
            self.text += data

    def values(self, attribute):
        return [attrs[attribute] for _, attrs in self.elements if attribute in attrs]


def text_of(html):
    return Parsed(html).text
