"""What a kind tells the audit about probes: the small instances on which the rules are judged."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Protocol

from judge.core.instance import Instance
from judge.core.terms import Goal, Rule

MAX_EVENTS = 400
MAX_EVENTS_FOR_ALL = 1000
"""Enough to finish every placement of 6 queens, even if each row is traced before its test."""


@dataclass(frozen=True)
class Probe:
    instance: Instance
    max_events: int
    """The run is cut off after this many tries."""
    random_seed: int = 0
    """Other than 0 on a repeat of an earlier probe, which only a random solver searches anew."""
    extra: bool = False
    """Beyond what a solver must be ready for: it can show a broken rule, but no failure counts."""
    large: bool = False
    """A slow but right solver may run out of time or memory on it while it is watched."""


Candidate = Callable[[Random], Instance]
"""Makes an instance. Called again, it makes the same one under other names and in another order."""


@dataclass(frozen=True)
class ProbePool:
    """Candidates from which the audit keeps those that catch a near miss."""

    name: str
    """Part of the seed of its draws."""
    candidates: Callable[[Random], Iterator[Candidate]]
    """Small ones first, since they make the clearest counterexamples. They need have no end."""
    for_choices: bool = True
    """It is to catch wrong choices of a variable or a value, which need room to choose."""
    for_dead_ends: bool = True
    """It is to catch faults in inference and in undoing, which show only at dead ends."""
    for_rare: bool = False
    """It is to catch the rare near misses too, for a kind that builds no instances for them."""
    built_for: frozenset[Rule] = frozenset()
    """If any, its candidates are built to catch the rare near misses of these rules. A task with
    one of the rules gets the first that are kept, and other tasks get none."""
    extra: bool = False
    """Its probes are `extra`. They come last, and may have too many solutions to list."""
    max_events: int | None = None
    """Where its probes show what they can before the usual cut-off."""
    solvable: int = 4
    unsolvable: int = 4
    """So many are kept whatever they catch: every solver must be seen to succeed and to go back."""
    most_candidates: int = 60
    bred: Mapping[str, Sequence[Candidate]] = field(default_factory=dict)
    """For near misses that few random candidates catch, by NEAR_MISS/ORDER/GOAL."""
    bred_goal: Goal = Goal.ONE
    """Which of the `bred` to use."""


class ProbeSource(Protocol):
    """A kind, as one task has set it up. It is hashable, and its repr tells it from any other."""

    def __hash__(self) -> int: ...

    @property
    def instance_type(self) -> type[Instance]: ...

    def fixed_probes(self, goal: Goal, rules: Collection[Rule]) -> Sequence[Probe]:
        """Those that need no choosing, smallest first."""

    def probe_pools(self, goal: Goal) -> Sequence[ProbePool]: ...
