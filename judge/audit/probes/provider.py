"""The probes for a task and a seed, chosen once and remembered."""

import hashlib
import inspect
from collections.abc import Collection
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_cache_path
from pydantic import TypeAdapter, ValidationError

from judge.audit.probes.selection import choose_instances
from judge.core.instance import Instance
from judge.core.probes import MAX_EVENTS, MAX_EVENTS_FOR_ALL, Probe, ProbeSource
from judge.core.terms import Goal, Rule


def probes(
    source: ProbeSource, goal: Goal, requires: Collection[Rule], seed: int
) -> tuple[Probe, ...]:
    """Smallest first."""
    rules = with_backtracking(requires)
    max_events = MAX_EVENTS if goal is Goal.ONE else MAX_EVENTS_FOR_ALL
    chosen = _chosen(source, goal, rules, seed) if source.probe_pools(goal) else []
    return (*source.fixed_probes(goal, rules), *(Probe(each, max_events) for each in chosen))


def with_backtracking(requires: Collection[Rule]) -> tuple[Rule, ...]:
    """Every rule's evidence, and the speed points, rest on a search that is seen to backtrack."""
    return tuple(rule for rule in Rule if rule in requires or rule is Rule.BACKTRACKING)


@lru_cache(maxsize=64)
def _chosen(source: ProbeSource, goal: Goal, rules: tuple[Rule, ...], seed: int) -> list[Instance]:
    """The file only saves time: whatever is wrong with it, the instances are chosen afresh."""
    folders = Path(__file__).parents[1], Path(inspect.getfile(type(source))).parent
    settings = f"{list(map(_code_digest, folders))} {source!r} {goal} {' '.join(rules)} {seed}"
    key = hashlib.sha256(settings.encode(errors="backslashreplace")).hexdigest()
    file = user_cache_path("judge") / "probes" / f"{key}.json"
    adapter = TypeAdapter(list[Instance])
    with suppress(OSError, ValidationError):
        return adapter.validate_json(file.read_bytes())
    instances = choose_instances(source, goal, rules, seed)
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=file.parent, delete=False) as draft:
            draft.write(adapter.dump_json(instances))
        Path(draft.name).replace(file)
    return instances


@cache
def _code_digest(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("*") if path.suffix in (".py", ".json"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
