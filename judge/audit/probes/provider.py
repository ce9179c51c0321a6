"""The probes for a task and a seed, chosen once and remembered.

Those of the bundled problems under the default seed come with the judge, in `shipped/`. A test
checks that they are what `choose_probes` gives, and says how to make them again.
"""

import hashlib
import inspect
import zlib
from collections.abc import Collection
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from pydantic import TypeAdapter

from judge.audit.probes.selection import choose_probes
from judge.core.probes import Probe, ProbeSource
from judge.core.terms import Goal, Rule
from judge.files.cache import cached_bytes

SHIPPED = Path(__file__).with_name("shipped")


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


def shipped_file(source: ProbeSource, goal: Goal, rules: tuple[Rule, ...], seed: int) -> Path:
    """Where `chosen_json` lies, compressed, if it comes with the judge."""
    return SHIPPED / f"{_digest(source, goal, *rules, seed)[:24]}.zlib"


def chosen_json(source: ProbeSource, goal: Goal, rules: tuple[Rule, ...], seed: int) -> bytes:
    return _adapter().dump_json(choose_probes(source, goal, rules, seed))


@lru_cache(maxsize=64)
def _chosen(source: ProbeSource, goal: Goal, rules: tuple[Rule, ...], seed: int) -> list[Probe]:
    """The files only save time: whatever is wrong with one, the instances are chosen afresh."""
    with suppress(OSError, zlib.error):
        shipped = shipped_file(source, goal, rules, seed).read_bytes()
        return _adapter().validate_json(zlib.decompress(shipped))
    folders = Path(__file__).parents[1], Path(inspect.getfile(type(source))).parent
    name = f"probes/{_digest(*map(code_digest, folders), source, goal, *rules, seed)}.json"
    stored = cached_bytes(name, lambda: chosen_json(source, goal, rules, seed))
    return _adapter().validate_json(stored)


@cache
def _adapter() -> TypeAdapter[list[Probe]]:
    return TypeAdapter(list[Probe])


def _digest(*settings: object) -> str:
    return hashlib.sha256(ascii(settings).encode()).hexdigest()


@cache
def code_digest(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("*") if path.suffix in (".py", ".json"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
