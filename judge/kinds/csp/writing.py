"""Writes an instance as a file that `reading` turns into the same instance."""

import json
from collections.abc import Iterable

import yaml

from judge.core.runs import Label
from judge.kinds.csp.instance import CspInstance

_DIFFERENT = "different: "


def write_csp(instance: CspInstance) -> bytes:
    domains = instance.named_domains()
    lines = ["domains:", *(f"  {_scalar(name)}: {_list(own)}" for name, own in domains.items())]
    constraints = instance.named_constraints()
    lines.append("constraints:" if constraints else "constraints: []")
    pairs_written = 0
    for scope, allowed, text in constraints:
        if pairs_written:
            pairs_written -= 1
        elif text.startswith(_DIFFERENT):
            lines.append(f"  - {text}")
            pairs_written = _pairs_in(text) - 1
        elif text:
            lines.append(f"  - {_quoted(text)}")
        elif allowed is None:
            lines.append(f"  - {different_text(scope)}")
        else:
            rows = ", ".join(sorted(map(_list, allowed)))
            lines.append(f"  - {{scope: {_list(scope)}, allowed: [{rows}]}}")
    return "\n".join([*lines, ""]).encode()


def different_text(names: Iterable[Label]) -> str:
    return _DIFFERENT + _list(names)


def _pairs_in(text: str) -> int:
    names = len(yaml.load(text, yaml.BaseLoader)["different"])
    return names * (names - 1) // 2


def _list(labels: Iterable[Label]) -> str:
    return f"[{', '.join(map(_scalar, labels))}]"


def _scalar(label: Label) -> str:
    """PyYAML would leave the text `09` without quotes, and it would be read as a number."""
    return _quoted(label) if isinstance(label, str) and not label.isidentifier() else str(label)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
