"""What the audit is given, and how it says that this is not enough."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from judge.audit.model.packed import PackedModel, packed_model
from judge.core.answers import CheckedAnswer
from judge.core.instance import Instance
from judge.core.messages import NO_MESSAGE, Message
from judge.core.model import Solution
from judge.core.runs import Event, Label, Status
from judge.core.terms import Rule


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
    domains: Sequence[Mapping[Label, frozenset[Label]] | None] = ()
    """For each of all the tries, what the solver passed as `domains=`. Empty if it never did."""
    givens_are_variables: bool = False
    """The solver assigns the givens as it comes to them, like any variable with one value."""
    traced_elsewhere: bool = False
    """Some tries were traced in another process, and so were only counted."""
    doubted: frozenset[Rule] = frozenset()
    """The rules that may seem broken only because watching took propagation for tries."""

    @property
    def model(self) -> PackedModel:
        if self.givens_are_variables:
            return packed_model(self.instance, assign_givens=False)
        return packed_model(self.instance)


@dataclass(frozen=True)
class MissingEvidence:
    """Why the observations prove nothing, and what the student should change."""

    message: Message
    hint: Message = NO_MESSAGE
