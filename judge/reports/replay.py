"""The data that replay.js plays."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from judge.audit.findings import Replay, ReplayStep
from judge.core.locales import current_locale
from judge.core.messages import Message, placeholders, translated, wordings
from judge.core.terms import Rule
from judge.core.text import shorten, visible
from judge.kinds import kind_of
from judge.kinds.expected import model_of
from judge.kinds.scene import Scene

_STEPS_AFTER_VIOLATION = 5


@dataclass(frozen=True)
class Playback:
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


def playback(replay: Replay, size_bytes: int) -> Playback | None:
    """The steps that fit the size, and always those up to the first violation."""
    instance = replay.instance
    own_data = kind_of(instance).replay_data(instance)
    if own_data is None or not replay.steps:
        return None
    first_violation = next((i for i, step in enumerate(replay.steps) if step.broken), 0)
    rows = []
    for i, step in enumerate(replay.steps):
        broken = list(step.broken)
        name = _name(instance.try_name(step.variable, step.value), 50)
        row = [step.variable, step.value, step.depth, _masks(step.domains), step.conflicts]
        row += [broken, step.line, name]
        size_bytes -= len(json.dumps(row))
        if size_bytes < 0 and i > first_violation + _STEPS_AFTER_VIOLATION:
            break
        rows.append(row)

    model = model_of(instance)
    start = replay.start or tuple(sum(1 << x for x in domain) for domain in model.domains)
    variables, values = range(len(instance.variables)), range(len(instance.values))
    data = {
        "steps": rows,
        "start": _masks(start),
        "givens": dict(model.givens),
        "variables": [_name(instance.variable_name(variable)) for variable in variables],
        "values": [_name(instance.value_name(value)) for value in values],
        "noun": translated(instance.words["value"]),
        "rules": {rule: rule.label for step in replay.steps for rule in step.broken},
        "words": {key: _wording(f"replay.{key}") for key in wordings("replay")},
        "locale": current_locale(),
        **own_data,
    }
    opening = Scene(domains=[[x for x in values if mask >> x & 1] for mask in start])
    return Playback(
        opening, replay.steps[: len(rows)], htmlsafe_json_dumps(data, separators=(",", ":"))
    )


def _wording(code: str) -> Message:
    """In the reader's language, with its placeholders left for the script to fill."""
    return Message(code, **{name: f"{{{name}}}" for name in placeholders(code)})


def _masks(domains: Sequence[int]) -> str:
    """As text, because a domain can be wider than JavaScript's 32 bits."""
    return " ".join(f"{mask:x}" for mask in domains)


def _name(name: str, characters: int = 24) -> str:
    return shorten(visible(name), characters)
