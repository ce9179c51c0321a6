"""The probes for a task and a seed, chosen once and remembered."""

import hashlib
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from pathlib import Path

from pydantic import TypeAdapter

from judge.audit.evidence import Probe
from judge.audit.selection import choose_maps
from judge.audit.shapes import BRED_FILE
from judge.core.terms import Goal, Kind, Rule
from judge.files.cache import cached_bytes
from judge.problems import planar
from judge.problems.instances import BoardInstance, MapInstance

_MAX_EVENTS = 400
# Enough to finish every placement of 6, even tracing each row before the test.
_MAX_EVENTS_FOR_ALL = 1000
# A strong solver hardly retreats on a small board, unless it must find every placement. Rarer
# still is a dead end that only the whole of arc consistency sees.
_LARGEST_FOR_ONE = {Rule.BACKTRACKING: 20, Rule.AC3: 36}
_LARGEST_FOR_ALL = {Rule.BACKTRACKING: 10, Rule.MRV: 12, Rule.AC3: 14}
# There is one board for each n, but a random solver searches it anew each time. These boards show
# the most for their cost.
_REPEATED_BOARDS = (10, 11, 12)
_REPEATS, _REPEATS_FOR_ARCS = 4, 50


def probes(kind: Kind, goal: Goal, requires: Collection[Rule], seed: int) -> tuple[Probe, ...]:
    """Smallest first."""
    rules = with_backtracking(requires)
    if kind is Kind.QUEENS:
        return tuple(_boards_for_one(rules) if goal is Goal.ONE else _boards_for_all(rules))
    max_events = _MAX_EVENTS if goal is Goal.ONE else _MAX_EVENTS_FOR_ALL
    return tuple(Probe(each, max_events) for each in _maps(goal, rules, seed))


def _boards_for_one(rules: Collection[Rule]) -> Iterator[Probe]:
    repeats = _REPEATS_FOR_ARCS if Rule.AC3 in rules else _REPEATS
    for n in range(4, max(_LARGEST_FOR_ONE.get(rule, 0) for rule in rules) + 1):
        for repeat in range(1 + repeats * (n in _REPEATED_BOARDS)):
            yield Probe(
                BoardInstance(n), _MAX_EVENTS, repeat, n > _LARGEST_FOR_ONE[Rule.BACKTRACKING]
            )


def _boards_for_all(rules: Collection[Rule]) -> Iterator[Probe]:
    for n in range(4, max(_LARGEST_FOR_ALL.get(rule, 0) for rule in rules) + 1):
        yield Probe(
            BoardInstance(n), _MAX_EVENTS_FOR_ALL, extra=n > _LARGEST_FOR_ALL[Rule.BACKTRACKING]
        )


def with_backtracking(requires: Collection[Rule]) -> tuple[Rule, ...]:
    """Every rule's evidence, and the speed points, rest on a search that is seen to retreat."""
    return tuple(rule for rule in Rule if rule in requires or rule is Rule.BACKTRACKING)


@lru_cache(maxsize=64)
def _maps(goal: Goal, rules: tuple[Rule, ...], seed: int) -> list[MapInstance]:
    """The folder only saves time: whatever is wrong with it, the maps are chosen afresh."""
    key = hashlib.sha256(f"{_generator_digest()} {goal} {' '.join(rules)} {seed}".encode())
    adapter = TypeAdapter(list[MapInstance])
    name = f"probes/{key.hexdigest()}.json"
    return adapter.validate_json(
        cached_bytes(name, lambda: adapter.dump_json(choose_maps(goal, rules, seed)))
    )


@cache
def _generator_digest() -> str:
    sources = [*sorted(Path(__file__).parent.glob("*.py")), BRED_FILE, Path(planar.__file__)]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
