"""What Go and C++ share: the input of a call, and finding a program's functions."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from judge.core.terms import Goal, Kind
from judge.sandbox.protocol import Call, Frame

UNWRITTEN = "is not written yet"
"""What the starter's functions fail with."""

RETURNS = {
    (Kind.QUEENS, Goal.ONE): "the row of the queen in each column, from 0",
    (Kind.QUEENS, Goal.ALL): "every placement",
    (Kind.QUEENS, Goal.DISTINCT): "one placement from each class under rotation and reflection",
    (Kind.COLORING, Goal.ONE): "the colour of each region",
    (Kind.COLORING, Goal.ALL): "every colouring",
}
TRIED = {Kind.QUEENS: "column, row", Kind.COLORING: "region, color"}

# An unclosed comment or string runs to the end, so that no text is scanned twice.
_NOT_CODE = re.compile(
    rb"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n]){1,8}'|`[^`]*`?"""
    rb"""|^[ \t]*\#(?:\\\r?\n|[^\n])*""",
    re.DOTALL | re.MULTILINE,
)


def support(name: str) -> bytes:
    return (Path(__file__).parent / "support" / name).read_bytes()


def encode(call: Call) -> bytes:
    recording = f"{call.max_events} {call.cut_off:d}"
    if call.kind is Kind.QUEENS:
        return f"{recording}\n{call.arguments[0]}\n".encode()
    neighbors, colors = call.arguments
    index = {region: str(i) for i, region in enumerate(neighbors)}
    borders = (" ".join(index[other] for other in row) for row in neighbors.values())
    lines = [recording, f"{len(neighbors)} {len(colors)}", *neighbors, *colors, *borders, ""]
    return "\n".join(lines).encode()


def outline(source: bytes) -> bytes:
    """Only the top level of the code, on the same lines: no comments, strings or bodies."""
    code = _NOT_CODE.sub(lambda found: b" " + b"\n" * found[0].count(b"\n"), source)
    kept, depth = [], 0
    for piece in re.split(rb"([{}()])", code.removeprefix(b"\xef\xbb\xbf")):
        depth = max(0, depth - (piece in (b"}", b")")))
        kept.append(b"\n" * piece.count(b"\n") if depth else piece)
        depth += piece in (b"{", b"(")
    return b"".join(kept)


def functions_by_file(
    sources: Mapping[str, bytes], find: Callable[[bytes], Iterator[tuple[bytes, int]]]
) -> dict[str, dict[str, Frame]]:
    """Leaves out a starter whose every function is written in another file.

    `find` gives each name in an outline, with its offset.
    """
    found: dict[str, dict[str, Frame]] = {path: {} for path in sources}
    for path, source in sources.items():
        top, line, counted = outline(source), 1, 0
        for name, offset in find(top):
            line, counted = line + top.count(b"\n", counted, offset), offset
            found[path][name.decode()] = Frame(path, line, name.decode())
    for path in sorted(sources, key=lambda path: -sources[path].count(UNWRITTEN.encode())):
        elsewhere = {name for other in found if other != path for name in found[other]}
        if UNWRITTEN.encode() in sources[path] and found[path].keys() <= elsewhere | {"main"}:
            del found[path]
    return found
