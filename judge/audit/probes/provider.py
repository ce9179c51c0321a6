"""The probes for a task and a seed, chosen once and remembered."""

import hashlib
import inspect
from collections.abc import Collection
from functools import cache, lru_cache
from pathlib import Path

from pydantic import TypeAdapter

from judge.audit.probes.selection import choose_probes
from judge.core.probes import Probe, ProbeSource
from judge.core.terms import Goal, Rule
from judge.files.cache import cached_bytes


def probes(
    source: ProbeSource, goal: Goal, requires: Collection[Rule], seed: int
) -> tuple[Probe, ...]:
    """Smallest first, and the extra ones last."""
    rules = with_backtracking(requires)
    chosen = _chosen(source, goal, rules, seed) if source.probe_pools(goal) else []
    return (*source.fixed_probes(goal, rules), *chosen)


def with_backtracking(requires: Collection[Rule]) -> tuple[Rule, ...]:
    """Every rule's evidence, and the speed points, rest on a search that is seen to backtrack."""
    return tuple(rule for rule in Rule if rule in requires or rule is Rule.BACKTRACKING)


@lru_cache(maxsize=64)
def _chosen(source: ProbeSource, goal: Goal, rules: tuple[Rule, ...], seed: int) -> list[Probe]:
    """The file only saves time: whatever is wrong with it, the instances are chosen afresh."""
    folders = Path(__file__).parents[1], Path(inspect.getfile(type(source))).parent
    settings = f"{list(map(_code_digest, folders))} {source!r} {goal} {' '.join(rules)} {seed}"
    key = hashlib.sha256(settings.encode(errors="backslashreplace")).hexdigest()
    adapter = TypeAdapter(list[Probe])

    def choose() -> bytes:
        return adapter.dump_json(choose_probes(source, goal, rules, seed))

    return adapter.validate_json(cached_bytes(f"probes/{key}.json", choose))


@cache
def _code_digest(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("*") if path.suffix in (".py", ".json"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
