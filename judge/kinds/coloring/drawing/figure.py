"""A scene on a map."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from rich.cells import cell_len

from judge.core.text import visible
from judge.kinds.coloring.drawing.colors import Paint, paints
from judge.kinds.coloring.drawing.geometry import hops, induced
from judge.kinds.coloring.drawing.layout import Layout, layout
from judge.kinds.coloring.instance import MapInstance
from judge.kinds.generic.layout import fitted
from judge.kinds.scene import Scene

MOST_REGIONS = 30
"""In a replay, or in the picture of a fault."""
_MOST_IN_A_PLAIN_MAP = 60
_NEIGHBORHOOD = 12
_CONFLICTS = 6
_MOST_COLORS_IN_A_REPLAY = 40
_MOST_PIPS = 5
_PIP_PITCH = 18
_LEGIBLE_WIDTH = 760


@dataclass(frozen=True)
class Region:
    name: str
    label: str
    outline: str
    x: int
    y: int
    paint: Paint | None
    domain: Sequence[int] | None
    role: str


@dataclass(frozen=True)
class MapFigure:
    is_map: bool
    width: int
    height: int
    regions: Sequence[Region]
    total: int
    """The regions of the whole map, of which these may be a few."""
    paints: Sequence[Paint]
    pips: Sequence[int]
    """Where each colour's pip goes on a label. With many colours there are none, but a count."""
    lines: str
    """The borders, where regions are boxes."""
    focus_lines: str
    conflicts: Sequence[tuple[str, int, int]]
    """Each border between equal colours, with its middle."""


def map_figure(instance: MapInstance, scene: Scene) -> MapFigure | None:
    """The whole map if it can be read, else the regions around the fault, else nothing."""
    shown = list(range(len(instance.regions)))
    most = MOST_REGIONS if scene.focus else _MOST_IN_A_PLAIN_MAP
    plan = _layout(instance, shown) if 0 < len(shown) <= most else None
    if scene.focus and (not plan or plan.size.real > _LEGIBLE_WIDTH):
        shown = sorted(list(hops(instance.neighbors, scene.focus[:4]))[:_NEIGHBORHOOD])
        plan = _layout(instance, shown)
    if not plan or (len(shown) > MOST_REGIONS and not plan.is_map):
        return None

    colors = _paints(instance)
    regions = [
        Region(
            instance.regions[variable],
            _label(instance.regions[variable]),
            path(outline) + "z",
            round(anchor.real),
            round(anchor.imag),
            colors[scene.values[variable]] if variable in scene.values else None,
            scene.domains[variable] if scene.domains else None,
            scene.role(variable),
        )
        for variable, outline, anchor in zip(shown, plan.outlines, plan.anchors, strict=True)
    ]
    placed = [scene.placed.get(variable) for variable in shown]
    clashes = [(u, v) for u, v in plan.borders if placed[u] is not None and placed[u] == placed[v]]
    # The clash that the message names comes alone, where there is one.
    named = [(u, v) for u, v in clashes if regions[u].role and regions[v].role]
    conflicts = [_conflict(plan.borders[pair]) for pair in (named or clashes)[:_CONFLICTS]]
    lines = focus_lines = ""
    for (u, v), line in () if plan.is_map else plan.borders.items():
        if regions[u].role or regions[v].role:
            focus_lines += path(line)
        else:
            lines += path(line)
    return MapFigure(
        plan.is_map,
        round(plan.size.real),
        round(plan.size.imag),
        regions,
        len(instance.regions),
        colors,
        _pips(instance),
        lines,
        focus_lines,
        conflicts,
    )


def replay_data(instance: MapInstance) -> dict[str, object] | None:
    if len(instance.regions) > MOST_REGIONS or len(instance.colors) > _MOST_COLORS_IN_A_REPLAY:
        return None
    return {"paints": [[each.fill, each.ink, each.label] for each in _paints(instance)]}


def path(line: Sequence[complex]) -> str:
    """SVG path data in whole pixels, by relative moves, which are the shortest to write."""
    corners = [(round(point.real), round(point.imag)) for point in line]
    moves = " ".join(f"{x - x0} {y - y0}" for (x0, y0), (x, y) in pairwise(corners))
    return f"M{corners[0][0]} {corners[0][1]}l{moves}".replace(" -", "-")


def _conflict(border: Sequence[complex]) -> tuple[str, int, int]:
    middle = (border[len(border) // 2] + border[(len(border) - 1) // 2]) / 2
    return path(border), round(middle.real), round(middle.imag)


def _paints(instance: MapInstance) -> list[Paint]:
    """If a colour is named like a region, such as R, an equals sign shows which is meant."""
    found = paints(instance.colors)
    if {name.casefold() for name in instance.colors}.isdisjoint(
        map(str.casefold, instance.regions)
    ):
        return found
    return [replace(paint, label=f"= {paint.label}") for paint in found]


def _label(name: str) -> str:
    return fitted(visible(name), 12 if name.isascii() else 14)


def _width(label: str) -> int:
    """In pixels. No font is known here, so this is a generous guess."""
    return sum(8 * cell_len(c) + 3 * c.isupper() + 5 * (c in "MWmw…") for c in label)


def _pips(instance: MapInstance) -> list[int]:
    colors = len(instance.colors)
    if colors > _MOST_PIPS:
        return []
    return [(2 * i + 1 - colors) * _PIP_PITCH // 2 for i in range(colors)]


def _layout(instance: MapInstance, shown: Sequence[int]) -> Layout:
    color_width = max((6 * cell_len(paint.label) for paint in _paints(instance)), default=0)
    least = max(54, color_width, _PIP_PITCH * len(_pips(instance)))
    widths = (_width(_label(instance.regions[variable])) for variable in shown)
    return layout(
        induced(instance.neighbors, shown),
        tuple(instance.points[variable] for variable in shown) if instance.points else None,
        tuple(max(least, width) for width in widths),
    )
