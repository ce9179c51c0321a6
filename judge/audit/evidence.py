"""What the audit is given."""

from collections.abc import Sequence
from dataclasses import dataclass

from judge.problems.answers import Marking
from judge.problems.instances import Instance
from judge.sandbox.protocol import Event, Status


@dataclass(frozen=True)
class Probe:
    """A small instance chosen to tell the rules from their near misses."""

    instance: Instance
    max_events: int
    """The run is cut off after this many tries."""
    random_seed: int = 0
    """Other than 0 on a repeat of an earlier probe, which only a random solver searches anew."""
    extra: bool = False
    """Larger than a solver must be ready for: it can show a broken rule, but no failure counts."""


@dataclass(frozen=True)
class Attempt:
    """One run of a solver on a probe or on a timed instance."""

    instance: Instance
    status: Status
    events: Sequence[Event]
    complete: bool
    """The run returned, and `events` holds every try that it made."""
    marking: Marking | None
    """The checked answer, if the run returned one."""
    timed: bool = False
    """A long run on a secret instance: audited in stretches, and never drawn."""
    watched: bool = False
    """The events were recovered by watching, not given by a trace line."""
    random_seed: int = 0
    places: Sequence[int] = ()
    """Where some events were dropped, the place of each that is left among all the tries."""
