"""Lines and columns in a terminal, measured in cells, of which a Chinese character takes two."""

import re
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

Row = tuple[Text, Text, Text, Text]
"""A name, the points earned, the points possible, and a remark."""

_NARROWEST = 20
_WIDE = "\u2e80-\u9fff\uff00-\uffef"
# Chinese has no spaces: a line may end after any character, but not before a closing mark.
_WORD = re.compile(
    f"[\uff08\u201c\u300a]*(?:[{_WIDE}]|[^\\s{_WIDE}]+)"
    "[\uff0c\u3002\u3001\uff1b\uff1a\uff01\uff1f\uff09\u201d\u300b]*"
)


class Screen:
    """Not rich's tables and padding, which fill lines with spaces that end up in logs."""

    def __init__(self, console: Console) -> None:
        self._console = console

    def gap(self) -> None:
        self._console.print()

    def line(self, content: Text, indent: int = 0, *, first: Text | None = None) -> None:
        """Wrapped under itself. `first` stands before it, in place of the indent."""
        margin = first or Text(" " * indent)
        width = max(_NARROWEST, self._console.width - margin.cell_len)
        for paragraph in self._encodable(content).split(allow_blank=True):
            for piece in paragraph.divide(_breaks(paragraph.plain, width)):
                whole = Text.assemble(margin, piece)
                whole.rstrip()
                self._console.print(whole, soft_wrap=True)
                margin = Text(" " * margin.cell_len)

    def table(self, rows: Sequence[Row]) -> None:
        cells = [[self._encodable(cell) for cell in row] for row in rows]
        widths = [max(cell.cell_len for cell in column) for column in zip(*cells, strict=True)]
        for row in cells:
            name, earned, possible, remark = row
            pads = [" " * (width - cell.cell_len) for width, cell in zip(widths, row, strict=True)]
            start = Text.assemble(
                name, pads[0], "  ", pads[1], earned, " ", possible, pads[2], "  "
            )
            self.line(remark, first=start)

    def _encodable(self, content: Text) -> Text:
        """What the console's encoding lacks is spelt out, before anything is measured."""
        encoding = self._console.encoding
        plain = content.plain.encode(encoding, "backslashreplace").decode(encoding)
        return content if plain == content.plain else Text(plain, content.style)


def _breaks(line: str, width: int) -> Iterator[int]:
    start = 0
    for word in _WORD.finditer(line):
        if line[start : word.start()].strip() and cell_len(line[start : word.end()]) > width:
            yield (start := word.start())
