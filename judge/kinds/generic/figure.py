"""A scene as a constraint graph: the variables on a ring, and a line between neighbours."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from judge.core.instance import Instance
from judge.kinds.expected import model_of
from judge.kinds.scene import Scene

MOST_VARIABLES = 30
_AROUND_A_FAULT = 14
_PITCH = 84
"""Pixels of the ring for each variable."""
_MARGIN = 52


@dataclass(frozen=True)
class Vertex:
    variable: int
    name: str
    x: int
    y: int
    value: str | None
    domain: Sequence[str] | None
    """The values left; None in the picture of an answer."""
    role: str


@dataclass(frozen=True)
class GraphFigure:
    side: int
    vertices: Sequence[Vertex]
    edges: Sequence[tuple[Vertex, Vertex]]
    total: int
    """The variables of the whole instance, of which these may be a few."""


def graph_figure(instance: Instance, scene: Scene) -> GraphFigure | None:
    """The whole graph if it can be read, else the variables around the fault, else nothing."""
    model = model_of(instance)
    neighbors = model.neighbors()
    shown = list(range(len(instance.variables)))
    if len(shown) > MOST_VARIABLES:
        near = [*scene.focus, *(other for each in scene.focus for other in sorted(neighbors[each]))]
        shown = sorted(list(dict.fromkeys(near))[:_AROUND_A_FAULT])
    if not shown:
        return None
    radius = max(len(shown) * _PITCH / math.tau, _PITCH)
    middle = radius + _MARGIN
    values = {**model.givens, **scene.values}
    vertices = [
        Vertex(
            variable,
            instance.variable_name(variable),
            round(middle + radius * math.sin(math.tau * place / len(shown))),
            round(middle - radius * math.cos(math.tau * place / len(shown))),
            instance.value_name(values[variable]) if variable in values else None,
            [instance.value_name(x) for x in scene.domains[variable]] if scene.domains else None,
            scene.role(variable),
        )
        for place, variable in enumerate(shown)
    ]
    edges = [
        (a, b)
        for i, a in enumerate(vertices)
        for b in vertices[:i]
        if b.variable in neighbors[a.variable]
    ]
    return GraphFigure(round(2 * middle), vertices, edges, len(instance.variables))
