"""What the audit is given, and how it says that this is not enough."""

from collections.abc import Sequence
from dataclasses import dataclass

from judge.core.answers import CheckedAnswer
from judge.core.instance import Instance
from judge.core.messages import NO_MESSAGE, Message
from judge.core.model import Solution
from judge.core.runs import Event, Status


@dataclass(frozen=True)
class Observation:
    """What one run of a solver showed, on a probe or on a timed instance."""

    instance: Instance
    status: Status
    events: Sequence[Event]
    complete: bool
    """The run returned, and `events` holds every try that it made."""
    answer: CheckedAnswer | None
    """None unless the run returned."""
    solution: Solution | None = None
    """Where the answer is wrong, a solution of the instance, if it has one."""
    timed: bool = False
    """A long run on a secret instance: audited in stretches, and never drawn."""
    watched: bool = False
    """The events were recovered by watching, not given by a trace line."""
    random_seed: int = 0
    places: Sequence[int] = ()
    """Where some events were dropped, the place of each that is left among all the tries."""


@dataclass(frozen=True)
class MissingEvidence:
    """Why the observations prove nothing, and what the student should change."""

    message: Message
    hint: Message = NO_MESSAGE
