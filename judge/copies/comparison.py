"""Two programs side by side, function against function, whatever order they were in."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup

from judge.copies.fingerprints import Function, split
from judge.copies.matching import Known
from judge.grading.result import Source
from judge.reports.environment import environment
from judge.reports.source import highlighted_lines

_MAX_PAIRS = 60
_MAX_LINES = 300
_MAX_HOLDERS = 8


@dataclass(frozen=True)
class Passage:
    source: Source
    lines: range
    matching: frozenset[int]


def passages(
    left: Iterable[Source], right: Iterable[Source], known: Known
) -> list[tuple[Passage, Passage]]:
    """Each function on the left beside its closest on the right, with the lines that match."""
    others = _functions(tuple(right))
    holders: dict[int, list[int]] = defaultdict(list)
    for index, other in enumerate(others):
        for digest in _digests(other) - known.starter:
            holders[digest].append(index)
    pairs = []
    for function in _functions(tuple(left)):
        own = _digests(function) - known.starter
        votes = Counter(index for d in own for index in holders.get(d, [])[:_MAX_HOLDERS])
        if votes:
            other = others[min(votes, key=lambda index: (-votes[index], index))]
            shared = own & _digests(other)
            pairs.append((_passage(function, shared), _passage(other, shared)))
    return pairs


def side_by_side(
    left_name: str, left: Iterable[Source], right_name: str, right: Iterable[Source], known: Known
) -> Markup:
    """An HTML fragment with no inline style or script; templates/classroom/copies.css styles it."""
    pairs = passages(left, right, known)
    html = (
        environment()
        .get_template("classroom/side_by_side.html")
        .render(
            names=(left_name, right_name),
            pairs=pairs[:_MAX_PAIRS],
            left_out=len(pairs[_MAX_PAIRS:]),
            max_lines=_MAX_LINES,
            highlighted=_highlighted,
        )
    )
    return Markup(html)


# Where many copy one program, it stands on page after page.
_highlighted = lru_cache(maxsize=8)(highlighted_lines)


@lru_cache(maxsize=8)
def _functions(sources: tuple[Source, ...]) -> list[Function]:
    return list(split(sources))


def _digests(function: Function) -> set[int]:
    return {phrase.digest for phrase in function.phrases}


def _passage(function: Function, shared: Set[int]) -> Passage:
    matching = (line for p in function.phrases if p.digest in shared for line in p.lines)
    return Passage(function.source, function.lines, frozenset(matching))
