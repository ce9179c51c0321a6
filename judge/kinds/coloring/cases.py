"""A colouring case in problem.yaml."""

from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import Discriminator, Field, Tag

from judge.core.messages import Message
from judge.kinds.cases import CaseFile, CaseReader, CaseSource, FileName, Section, ShortName
from judge.kinds.coloring.instance import Map, MapInstance, palette
from judge.kinds.coloring.maps import bundled_maps, load_map, parse_map
from judge.kinds.coloring.random_maps import RandomMap

_Colors = Annotated[
    Annotated[int, Field(ge=1, le=100), Tag("[count]")]
    | Annotated[list[ShortName], Field(min_length=1, max_length=100), Tag("[names]")],
    Discriminator(lambda value: "[names]" if isinstance(value, list) else "[count]"),
]


class RandomMapFile(Section):
    regions: Annotated[int, Field(ge=8, le=300)]
    solvable: bool = True
    """An unsolvable planar map needs at most 3 colours."""


class ColoringCase(CaseFile):
    map: FileName | None = None
    """A bundled map (australia, guangzhou, shunde), or a .yaml, .json or .col file."""
    random_map: RandomMapFile | None = None
    """A planar map drawn from the seed."""
    colors: _Colors | None = None
    """How many colours, or their names."""


def read_case(file: ColoringCase, reader: CaseReader) -> Mapping[str, CaseSource]:
    adjacency = _adjacency(file.map, reader) if file.map else None
    if file.map and not adjacency:
        return {}
    if file.keys not in ({"map", "colors"}, {"random_map", "colors"}):
        reader.wrong_keys(Message("coloring.case_keys"))
        return {}
    colors = palette(file.colors) if isinstance(file.colors, int) else tuple(file.colors or ())
    name = f"{PurePosixPath(file.map or 'random').stem}-{len(colors)}"
    if repeated := [i for i, color in enumerate(colors) if color in colors[:i]]:
        message = Message("coloring.color_twice", name=repr(colors[repeated[0]]))
        reader.complain(message, Message("problem.own_name"), "colors", repeated[0])
    elif file.random_map is None:
        return {name: MapInstance.named(adjacency or {}, colors)}
    elif len(colors) < 2:
        reader.complain(Message("coloring.one_color"), Message("coloring.one_color_remedy"))
    elif len(colors) > 3 and not file.random_map.solvable:
        reader.complain(Message("coloring.four_colors"), Message("coloring.four_colors_remedy"))
    else:
        return {name: RandomMap(file.random_map.regions, colors, file.random_map.solvable)}
    return {}


def _adjacency(name: str, reader: CaseReader) -> Map | None:
    if name.lower() in bundled_maps():
        return load_map(name)
    note = Message("coloring.bundled_maps", names=bundled_maps())
    return reader.read_file("map", name, parse_map, note)
