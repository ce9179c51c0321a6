"""The data that replay.js plays."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from judge.audit.findings import Replay, ReplayStep
from judge.core.terms import Rule
from judge.problems.instances import MapInstance
from judge.reports.drawing.boards import MOST_SQUARES
from judge.reports.drawing.colors import paints
from judge.reports.drawing.maps import MOST_REGIONS
from judge.reports.drawing.scene import Scene
from judge.reports.text import shorten, visible

_MOST_COLORS = 40
_STEPS_AFTER_VIOLATION = 5


@dataclass(frozen=True)
class Film:
    """As much of a replay as a report has room for."""

    opening: Scene
    steps: Sequence[ReplayStep]
    data: Markup

    @property
    def broken(self) -> list[Rule]:
        return list(dict.fromkeys(rule for step in self.steps for rule in step.broken))

    @property
    def profile(self) -> str:
        """SVG path data for the depth of the search at each step."""
        heights = "".join(f"V{-step.depth - 1}h1" for step in self.steps)
        return f"M0 0{heights}V0z"

    @property
    def deepest(self) -> int:
        return max(step.depth for step in self.steps) + 1


def film(replay: Replay, size_bytes: int) -> Film | None:
    """The steps that fit the size, and always those up to the first violation."""
    instance = replay.instance
    is_map = isinstance(instance, MapInstance)
    too_large = len(instance.variables) > (MOST_REGIONS if is_map else MOST_SQUARES)
    if too_large or len(instance.values) > _MOST_COLORS or not replay.steps:
        return None
    first_violation = next((i for i, step in enumerate(replay.steps) if step.broken), 0)
    rows = []
    for i, step in enumerate(replay.steps):
        # Masks are text because a board can be wider than JavaScript's 32 bits.
        domains = " ".join(f"{mask:x}" for mask in step.domains)
        broken = [rule.label for rule in step.broken]
        row = [step.variable, step.value, step.depth, domains, step.conflicts, broken, step.line]
        size_bytes -= len(json.dumps(row))
        if size_bytes < 0 and i > first_violation + _STEPS_AFTER_VIOLATION:
            break
        rows.append(row)

    data: dict[str, object] = {"steps": rows, "size": len(instance.variables)}
    if isinstance(instance, MapInstance):
        data["regions"] = [_name(region) for region in instance.regions]
        data["paints"] = [[_name(p.name), p.fill, p.ink] for p in paints(instance.colors)]
    opening = Scene(domains=[range(len(instance.values))] * len(instance.variables))
    return Film(
        opening, replay.steps[: len(rows)], htmlsafe_json_dumps(data, separators=(",", ":"))
    )


def _name(name: str) -> str:
    return shorten(visible(name), 24)
