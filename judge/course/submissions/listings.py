"""A submission's source for a page: listed with its comments, or against another attempt."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from judge.grading.result import Source
from judge.reports.source import highlighted_lines, plain_lines
from judge.sandbox.inside.cells import in_order

MAX_LINES = 3000
"""For all files together; a download has the rest."""


@dataclass(frozen=True)
class Listing:
    name: str
    lines: Sequence[Markup]
    left_out: int


@dataclass(frozen=True)
class DiffLine:
    sign: str
    """`+`, `-` or a space."""
    old: int | None
    new: int | None
    html: Markup


@dataclass(frozen=True)
class Diff:
    name: str
    hunks: Sequence[Sequence[DiffLine]]


def _shown(sources: Sequence[Source]) -> dict[str, tuple[Source, int]]:
    """Each file cut to its share of the lines, short files first, with how many it lost."""
    room, shown = MAX_LINES, {}
    for source in sorted(sources, key=lambda source: len(source.text)):
        lines = plain_lines(source)
        kept = lines[:room]
        room -= len(kept)
        text = "".join(f"{line}\n" for line in kept)
        shown[source.name] = Source(source.name, text), len(lines) - len(kept)
    return shown


def listings(sources: Sequence[Source]) -> list[Listing]:
    shown = sorted(_shown(sources).items(), key=lambda each: in_order(each[0]))
    return [Listing(name, highlighted_lines(source), lost) for name, (source, lost) in shown]


def is_cut(sources: Sequence[Source]) -> bool:
    return any(left_out for _, left_out in _shown(sources).values())


def diffs(before: Sequence[Source], after: Sequence[Source]) -> list[Diff]:
    old, new = ({name: cut for name, (cut, _) in _shown(side).items()} for side in (before, after))
    if len(old) == len(new) == 1:
        # Browsers save a second download as `solver (1).py`; it is still the same file.
        old = dict(zip(new, old.values(), strict=True))
    found = (
        _diff(name, old.get(name, Source(name, "")), new.get(name, Source(name, "")))
        for name in sorted(old.keys() | new.keys(), key=in_order)
    )
    return [diff for diff in found if diff.hunks]


def _diff(name: str, old: Source, new: Source) -> Diff:
    old_html, new_html = highlighted_lines(old), highlighted_lines(new)
    hunks = []
    matcher = difflib.SequenceMatcher(None, plain_lines(old), plain_lines(new))
    for group in matcher.get_grouped_opcodes():
        lines = []
        for tag, a, b, c, d in group:
            if tag == "equal":
                lines += [
                    DiffLine(" ", a + i + 1, c + i + 1, new_html[c + i]) for i in range(b - a)
                ]
            else:
                lines += [DiffLine("-", i + 1, None, old_html[i]) for i in range(a, b)]
                lines += [DiffLine("+", None, i + 1, new_html[i]) for i in range(c, d)]
        hunks.append(lines)
    return Diff(name, hunks)
