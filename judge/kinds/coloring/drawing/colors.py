"""Paint for colours, whose names are an author's free choice."""

import colorsys
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from judge.core.text import visible
from judge.kinds.generic.layout import fitted

_LABEL_WIDTH = 10
# Light enough for dark text. Names that mean nothing take the free ones, in this order.
_FILLS = {
    "#f47f76": "red r 红 赤",
    "#7fcf8e": "green g 绿 綠",
    "#7fb0f5": "blue b 蓝 藍",
    "#f9e06b": "yellow y 黄 黃",
    "#bf9af0": "purple violet 紫",
    "#fbad5b": "orange 橙 橘",
    "#7fe3ee": "cyan aqua 青",
    "#fab6d6": "pink 粉 粉红",
    "#c39a78": "brown 棕 褐",
    "#bcc2cb": "grey gray silver 灰",
    "#b3b665": "olive",
    "#2c4186": "navy indigo",
    "#55bab0": "teal turquoise",
    "#86293b": "maroon",
    "#c2ee70": "lime",
    "#e3bb3d": "gold 金",
    "#ee82e0": "magenta fuchsia",
    "#2a2e36": "black 黑",
    "#efece4": "white 白",
}
_BY_NAME = {name: fill for fill, names in _FILLS.items() for name in names.split()}


@dataclass(frozen=True)
class Paint:
    name: str
    label: str
    """The name, cut to fit a region."""
    fill: str
    ink: str
    """For text on the fill."""


def paints(names: Sequence[str]) -> list[Paint]:
    """A different fill for each name; one that names a colour gets that colour."""
    owners: dict[str, int] = {}
    for i, name in enumerate(names):
        if fill := _meaning(name):
            owners.setdefault(fill, i)
    meant = {i: fill for fill, i in owners.items()}
    spare = (fill for fill in _all_fills() if fill not in owners)
    fills = [meant.get(i) or next(spare) for i in range(len(names))]
    labels = [fitted(visible(name), _LABEL_WIDTH) for name in names]
    if len(set(labels)) < len(labels):
        labels = [fitted(f"{i} {label}", _LABEL_WIDTH) for i, label in enumerate(labels, 1)]
    return [Paint(*paint) for paint in zip(names, labels, fills, map(_ink, fills), strict=True)]


def _meaning(name: str) -> str | None:
    word = name.strip().casefold().removesuffix("色")
    if re.fullmatch(r"#[0-9a-f]{6}", word):
        return word
    return _BY_NAME.get(word) or _BY_NAME.get(re.sub(r"^(light|dark|pale)[ _-]?", "", word))


def _all_fills() -> Iterator[str]:
    yield from _FILLS
    for i in count():
        channels = colorsys.hls_to_rgb(i * 0.381966 % 1, 0.62 + 0.07 * (i % 3), 0.6)
        yield "#" + bytes(round(255 * channel) for channel in channels).hex()


def _ink(fill: str) -> str:
    red, green, blue = bytes.fromhex(fill[1:])
    return "#1a2332" if 0.3 * red + 0.59 * green + 0.11 * blue > 125 else "#ffffff"
