"""The probes for a task and a seed, chosen once and remembered."""

import hashlib
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_cache_path
from pydantic import TypeAdapter, ValidationError

from judge.audit.evidence import Probe
from judge.audit.near_misses import near_misses
from judge.audit.readings import Reading
from judge.audit.rules import readings_of
from judge.audit.selection import choose_maps
from judge.audit.shapes import BRED_FILE
from judge.audit.simulation import catches
from judge.audit.space import State, space_of
from judge.problems import planar
from judge.problems.instances import BoardInstance, MapInstance
from judge.problems.terms import Goal, Kind, Rule

_MAX_EVENTS = 400
# A strong solver hardly retreats on a small board, unless it must find every placement.
_BOARDS_FOR_ONE = range(4, 21)
_BOARDS_FOR_ALL = range(4, 11)
# Enough to finish every placement of 6, even tracing each row before the test.
_MAX_EVENTS_FOR_ALL = 1000
_UNSEEN_TIE_BREAKS = range(10, 14)


def probes(kind: Kind, goal: Goal, requires: Collection[Rule], seed: int) -> tuple[Probe, ...]:
    """Smallest first."""
    max_events = _MAX_EVENTS if goal is Goal.ONE else _MAX_EVENTS_FOR_ALL
    if kind is Kind.QUEENS:
        sizes = _BOARDS_FOR_ONE if goal is Goal.ONE else _BOARDS_FOR_ALL
        return tuple(Probe(BoardInstance(n), max_events) for n in sizes)
    return tuple(
        Probe(each, max_events) for each in _maps(goal, _with_backtracking(requires), seed)
    )


def power(kind: Kind, goal: Goal, requires: Collection[Rule], seed: int) -> dict[str, int]:
    """How often the probes catch each near miss, under its luckiest reading and tie-break.

    These tie-breaks are not the ones by which the probes were chosen.
    """
    rules = _with_backtracking(requires)
    roots = [State(space_of(probe.instance)) for probe in probes(kind, goal, requires, seed)]
    found = {}
    for miss in near_misses(rules, is_board=kind is Kind.QUEENS):
        readings = readings_of(miss.rule, roots[0].space.views)
        totals: list[int] = []
        for tie_break in _UNSEEN_TIE_BREAKS:
            total: Counter[Reading] = Counter()
            for root in roots:
                total.update(catches(miss, rules, goal, root, tie_break, readings))
            totals += total.values()
        found[miss.name] = min(totals)
    return found


def _with_backtracking(requires: Collection[Rule]) -> tuple[Rule, ...]:
    """Every rule's evidence, and the speed points, rest on a search that is seen to retreat."""
    return tuple(rule for rule in Rule if rule in requires or rule is Rule.BACKTRACKING)


@lru_cache(maxsize=64)
def _maps(goal: Goal, rules: tuple[Rule, ...], seed: int) -> list[MapInstance]:
    """The folder only saves time: whatever is wrong with it, the maps are chosen afresh."""
    key = hashlib.sha256(f"{_generator_digest()} {goal} {' '.join(rules)} {seed}".encode())
    file = user_cache_path("judge") / "probes" / f"{key.hexdigest()}.json"
    adapter = TypeAdapter(list[MapInstance])
    with suppress(OSError, ValidationError):
        return adapter.validate_json(file.read_bytes())
    maps = choose_maps(goal, rules, seed)
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=file.parent, delete=False) as draft:
            draft.write(adapter.dump_json(maps))
        Path(draft.name).replace(file)
    return maps


@cache
def _generator_digest() -> str:
    sources = [*sorted(Path(__file__).parent.glob("*.py")), BRED_FILE, Path(planar.__file__)]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
