"""A scene as a constraint graph, with a row beside it for each variable and its values."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from rich.cells import cell_len

from judge.core.instance import Instance
from judge.core.messages import Message
from judge.core.model import Constraint
from judge.core.text import visible
from judge.kinds.expected import model_of
from judge.kinds.generic.instance import TableInstance
from judge.kinds.generic.layout import Point, fitted, junction, ring_points, ring_side, short_names
from judge.kinds.scene import Scene

MOST_VARIABLES = 30
_AROUND_A_FAULT = 14
_MOST_QUOTED = 4
_NAME_CHARACTERS = 20
_LINE_CHARACTERS = 32
"""Of the values of one row. Domains that need more are written as a count and their first few."""
# In pixels.
_CHARACTER = 7.3
_ROW = 22
_TAG = 58
_WIDEST = 480
"""A wider figure has its rows beneath the ring, so that a phone need not shrink it much."""


@dataclass(frozen=True)
class Chip:
    """One value of a domain."""

    value: int
    text: str
    state: str
    """`set`, `tried`, `gone` or empty."""


@dataclass(frozen=True)
class Vertex:
    name: str
    short_name: str
    point: Point
    is_set: bool
    role: str
    chips: Sequence[Chip]
    line: str
    """In place of chips."""


@dataclass(frozen=True)
class Link:
    """A constraint. A wide one has a junction, with a line from there to each variable."""

    scope: Sequence[int]
    """By their places among the vertices."""
    path: str
    junction: Point | None
    state: str
    """`broken`, `near` or empty."""


@dataclass(frozen=True)
class GraphFigure:
    width: int
    height: int
    ring_at: Point
    rows_at: Point
    name_x: int
    values_x: int
    chip_width: int
    tag_x: int
    vertices: Sequence[Vertex]
    links: Sequence[Link]
    broken: Sequence[str]
    """The constraints that the picture's values break, as they were written."""
    total: int
    """The variables of the whole instance, of which these may be a few."""
    row_height: int = _ROW
    line_characters: int = _LINE_CHARACTERS


def graph_figure(instance: Instance, scene: Scene) -> GraphFigure | None:
    """The whole graph if it can be read, else the variables around the fault, else nothing."""
    model = model_of(instance)
    neighbors = model.neighbors()
    shown = _shown(neighbors, scene)
    if not shown:
        return None
    places = {variable: place for place, variable in enumerate(shown)}
    points = ring_points([{places[n] for n in neighbors[v] if n in places} for v in shown])
    names = [visible(instance.variable_name(variable)) for variable in shown]
    values = {**model.givens, **scene.values}

    domains = [model.domains[variable] for variable in shown]
    chip = 1 + max((cell_len(instance.value_name(x)) for own in domains for x in own), default=1)
    has_chips = bool(scene.domains) and chip * max(map(len, domains)) <= _LINE_CHARACTERS
    vertices = [
        Vertex(
            fitted(name, _NAME_CHARACTERS),
            short_name,
            point,
            variable in values,
            scene.role(variable),
            list(_chips(instance, scene, values, variable)) if has_chips else (),
            "" if has_chips else _line(instance, scene, values, variable),
        )
        for variable, name, short_name, point in zip(
            shown, names, short_names(names), points, strict=True
        )
    ]

    side = ring_side(len(shown))
    placed = {**model.givens, **scene.placed}
    drawn = [each for each in model.constraints if all(v in places for v in each.scope)]
    broken = [each for each in drawn if _is_broken(each, placed, scene)]
    links = {
        frozenset(each.scope): _link([places[v] for v in each.scope], points, side, state)
        for state, group in (
            ("", drawn),
            ("near", [each for each in drawn if scene.step and scene.step[0] in each.scope]),
            ("broken", broken),
        )
        for each in group
    }

    name_x = 8 if all(each.name == each.short_name for each in vertices) else 42
    values_x = name_x + _pixels(max(cell_len(each.name) for each in vertices)) + 12
    chip_width = _pixels(chip) + 4
    if has_chips:
        values_width = (chip_width + 2) * max(map(len, domains))
    else:
        lines = (cell_len(each.line) for each in vertices)
        values_width = _pixels(max(_LINE_CHARACTERS * bool(scene.domains), *lines))
    tag_x = values_x + values_width + 6
    rows_width, rows_height = tag_x + _TAG * bool(scene.domains) + 6, _ROW * len(shown) + 16
    if side + rows_width <= _WIDEST:
        width, height = side + rows_width, max(side, rows_height)
        ring_at, rows_at = (0, (height - side) // 2), (side, (height - rows_height) // 2 + 8)
    else:
        width, height = max(side, rows_width), side + rows_height
        ring_at, rows_at = ((width - side) // 2, 0), ((width - rows_width) // 2, side + 8)
    return GraphFigure(
        width, height, ring_at, rows_at, name_x, values_x, chip_width, tag_x, vertices,
        list(links.values()), _quoted(instance, broken, placed), len(instance.variables),
    )  # fmt: skip


def _shown(neighbors: Sequence[set[int]], scene: Scene) -> list[int]:
    if len(neighbors) <= MOST_VARIABLES:
        return list(range(len(neighbors)))
    near = [*scene.focus, *(other for each in scene.focus for other in sorted(neighbors[each]))]
    return sorted(list(dict.fromkeys(near))[:_AROUND_A_FAULT])


def _chips(
    instance: Instance, scene: Scene, values: Mapping[int, int], variable: int
) -> Iterator[Chip]:
    left = [values[variable]] if variable in values else scene.domains[variable]
    for value in model_of(instance).domains[variable]:
        state = "gone" if value not in left else "set" if variable in values else ""
        state = "tried" if scene.step == (variable, value) else state
        yield Chip(value, visible(instance.value_name(value)), state)


def _line(instance: Instance, scene: Scene, values: Mapping[int, int], variable: int) -> str:
    """replay.js writes the same."""
    if variable in values:
        return fitted(f"= {visible(instance.value_name(values[variable]))}", _LINE_CHARACTERS)
    if not scene.domains:
        return Message("figure.no_value")
    left = scene.domains[variable]
    first = visible(", ".join(map(instance.value_name, left[:_LINE_CHARACTERS])))
    if not left:
        return Message("figure.left", number=0)
    return fitted(Message("figure.left_values", number=len(left), values=first), _LINE_CHARACTERS)


def _is_broken(constraint: Constraint, placed: Mapping[int, int], scene: Scene) -> bool:
    """Of those that are broken, only the ones that the picture is about."""
    scope = constraint.scope
    return all(
        variable in placed and variable in scene.focus for variable in scope
    ) and not constraint.allows([placed[variable] for variable in scope])


def _link(scope: Sequence[int], points: Sequence[Point], side: int, state: str) -> Link:
    ends = [points[place] for place in scope]
    meeting = junction(ends, side) if len(ends) > 2 else None
    x, y = meeting or ends.pop()
    return Link(scope, "".join(f"M{x} {y}L{a} {b}" for a, b in ends), meeting, state)


def _quoted(
    instance: Instance, broken: Sequence[Constraint], placed: Mapping[int, int]
) -> list[str]:
    if not isinstance(instance, TableInstance):
        return []
    found = (instance.broken_by(each.scope, [placed[v] for v in each.scope]) for each in broken)
    return list(dict.fromkeys(map(instance.written, islice(filter(None, found), _MOST_QUOTED))))


def _pixels(characters: int) -> int:
    return round(characters * _CHARACTER)
