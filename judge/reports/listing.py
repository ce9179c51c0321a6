"""Quotes lines of the source, and lists it with a mark on each line that was quoted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from judge.grading.result import Source
from judge.reports.budget import Budget
from judge.reports.source import excerpt, highlighted_lines, line_anchor
from judge.sandbox.inside.cells import notebook_of

Place = tuple[str, int]
"""A file and a line, from 1."""
Comments = Mapping[Place, Sequence[Markup]]

_FILES = 40
# Built here, not in a template: it is paid for line by line, and there may be thousands.
_LINE = Markup(
    '<div id="{0}"{1}><a href="#{0}" tabindex="-1" data-line="{2}">{2}</a><code>{3}</code></div>'
)
_CITED = Markup(' class="cited"')


@dataclass(frozen=True)
class Row:
    """A line of the listing or, without `html`, a stretch from `first` to `last` that is cut."""

    first: int
    last: int
    html: Markup | None = None


class Listing:
    """The source files of one report."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources = {source.name: source for source in sources}
        self._highlighted: dict[str, list[Markup]] = {}
        self.notes: dict[Place, dict[str, str]] = {}
        """For each quoted line, the headings that quote it, by anchor."""

    def _lines(self, file: str) -> list[Markup]:
        if file not in self._highlighted:
            source = self._sources.get(file)
            self._highlighted[file] = highlighted_lines(source) if source else []
        return self._highlighted[file]

    def quote(
        self, file: str, line: int, first: int = 0, last: int = 0
    ) -> list[tuple[int, Markup]]:
        """A line with those from `first` to `last`, or nothing if there is no such line."""
        lines = self._lines(file)
        if not 0 < line <= len(lines):
            return []
        self.notes.setdefault((file, line), {})
        shown = excerpt(lines, line, first, last)
        # A narrow column has no room for the indentation that all the lines share.
        texts = [str(lines[number - 1]) for number in shown]
        indent = min((len(t) - len(t.lstrip(" \t")) for t in texts if t.strip()), default=0)
        return [(number, lines[number - 1][indent:]) for number in shown]

    def note(self, place: Place, anchor: str, heading: str) -> None:
        self.notes.setdefault(place, {})[anchor] = heading

    def files(self, budget: Budget, comments: Comments) -> dict[str, list[Row]]:
        """Lines with a comment, then quoted lines, then the rest while the budget lasts."""
        kept: dict[str, dict[int, Markup]] = {}
        listed: set[str] = set()

        def keep(file: str, line: int, *, free: bool = False) -> bool:
            lines = self._lines(file)
            if not 0 < line <= len(lines) or line in kept.get(file, ()):
                return True
            cited = _CITED if self.notes.get((file, line)) else ""
            html = _LINE.format(line_anchor(file, line), cited, line, lines[line - 1])
            whole = notebook_of(file) or file
            if not free and not (
                (whole in listed or len(listed) < _FILES) and budget.affords(html)
            ):
                return False
            listed.add(whole)
            kept.setdefault(file, {})[line] = html
            return True

        for place in comments:
            keep(*place, free=True)
        for place in self.notes:
            keep(*place)
        # The short files first, so that one file of data cannot crowd out the solver.
        for source in sorted(self._sources.values(), key=lambda source: len(source.text)):
            numbers = range(1, len(self._lines(source.name)) + 1)
            if not all(keep(source.name, line) for line in numbers):
                break
        return {
            name: _rows(kept[name], len(self._lines(name)))
            for name in self._sources
            if name in kept
        }

    def left_out(self, listed: Mapping[str, object]) -> list[str]:
        sources = self._sources.items()
        return [name for name, source in sources if name not in listed and source.text]


def _rows(kept: Mapping[int, Markup], length: int) -> list[Row]:
    rows, previous = [], 0
    for number in (*sorted(kept), length + 1):
        if number > previous + 1:
            rows.append(Row(previous + 1, number - 1))
        if number in kept:
            rows.append(Row(number, number, kept[number]))
        previous = number
    return rows
