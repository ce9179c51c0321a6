"""Map colouring, as the rest of the judge sees it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from judge.core.instance import Instance
from judge.core.messages import NO_MESSAGE, Message
from judge.core.probes import ProbePool
from judge.core.signature import Signature
from judge.core.terms import Goal, Rule
from judge.kinds.cases import CaseReader, CaseSource
from judge.kinds.coloring import cases, probes, timed
from judge.kinds.coloring.instance import MapInstance, palette
from judge.kinds.coloring.maps import load_map, write_map
from judge.kinds.coloring.random_maps import RandomMap
from judge.kinds.coloring.signature import signature
from judge.kinds.kind import KeepFile, Kind
from judge.kinds.scene import Scene

_EXAMPLE_REGIONS = range(3, 13)


@dataclass(frozen=True)
class Coloring(Kind):
    name = "coloring"
    instance_type = MapInstance
    case_file = cases.ColoringCase

    def read_case(self, file: cases.ColoringCase, reader: CaseReader) -> Mapping[str, CaseSource]:
        return cases.read_case(file, reader)

    def case_entry(self, source: MapInstance | RandomMap, keep_file: KeepFile) -> dict[str, Any]:
        colors = list(source.colors)
        if isinstance(source, MapInstance):
            return {
                "map": keep_file("map{}.yaml", write_map(source)),
                "colors": colors,
            }
        size = {"regions": source.regions, "solvable": source.solvable}
        return {"random_map": size, "colors": colors}

    def signature(self, goal: Goal) -> Signature:
        return signature(goal)

    def example(self, public: Sequence[Instance]) -> Instance:
        own = MapInstance.named({"A": "BC", "B": "ACD", "C": "ABD", "D": "BC"}, palette(3))
        return next((each for each in public if len(each.variables) in _EXAMPLE_REGIONS), own)

    def subject(self, text: str, options: Mapping[str, Any]) -> Instance | None:
        return MapInstance.named(load_map(text), palette(options.get("colors") or 4))

    def probe_pools(self, goal: Goal) -> Sequence[ProbePool]:
        return probes.pools(goal)

    def why_not_timed(self, goal: Goal, requires: Collection[Rule]) -> Message:
        ordered = {Rule.MRV, Rule.FIXED_ORDER} & set(requires)
        return NO_MESSAGE if ordered else Message("coloring.not_timed")

    def timed_instances(self, requires: tuple[Rule, ...], seed: int) -> Sequence[Instance]:
        return timed.timed_maps(Rule.FIXED_ORDER in requires, seed)

    def figure(self, instance: MapInstance, scene: Scene) -> object | None:
        from judge.kinds.coloring.drawing.figure import map_figure

        return map_figure(instance, scene)

    def replay_data(self, instance: MapInstance) -> Mapping[str, object] | None:
        from judge.kinds.coloring.drawing.figure import replay_data

        return replay_data(instance)

    def trace_note(self, rules: Collection[Rule]) -> Message:
        return Message("coloring.trace_note") if {Rule.AC3, Rule.MRV} <= {*rules} else NO_MESSAGE
