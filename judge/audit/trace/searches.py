"""One observation as a search: does its trace fit its answer, and did it give up a solution?"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from judge.audit.evidence import MissingEvidence, Observation
from judge.audit.model.packed import Undecided
from judge.audit.model.state import State
from judge.audit.trace.tree import Node, SearchTree
from judge.core.answers import Mistake
from judge.core.messages import NO_MESSAGE, Message
from judge.core.model import Solution, Try
from judge.core.terms import Goal


@dataclass(frozen=True)
class GaveUp:
    """The solver gave up although a solution exists."""

    solution: Solution
    branch: Node | None
    """The deepest try that leads to the solution; None without a trace."""


class TracedSearch:
    def __init__(
        self,
        observation: Observation,
        goal: Goal,
        steps: Iterable[tuple[int, Try]],
        *,
        drops_failed: bool = False,
    ) -> None:
        """`steps` are the tries, each with the number of earlier tries that stay beneath it."""
        self.observation = observation
        self.goal = goal
        self.instance = observation.instance
        self.model = observation.model
        # On a timed run, the trace must show all the work that was done.
        answers = (
            observation.answer.solutions if observation.answer and not observation.timed else ()
        )
        self.tree = SearchTree(
            State(self.model),
            steps,
            first_only=goal is Goal.ONE,
            answers=answers,
            drops_failed=drops_failed,
        )
        self.mistake = observation.answer and observation.answer.mistake
        if observation.complete:
            self.tree.conclude()

    @cached_property
    def gave_up(self) -> GaveUp | None:
        observation, answer = self.observation, self.observation.answer
        if answer and self.mistake is Mistake.MISSING:
            missed = tuple(value or 0 for value in answer.shown or ())
            # If the search found it, the fault lies in what was done with it afterwards.
            found = self._reaches(missed) and missed not in self.tree.unfinished
            lost_by_search = observation.complete and self.tree.nodes and not found
            return self._giving_up(missed) if lost_by_search else None
        unsolved = self.goal is Goal.ONE and self.mistake in (Mistake.GAVE_UP, Mistake.PARTIAL)
        if not unsolved or not observation.solution:
            return None
        for node in sorted(self.tree.choices, key=lambda node: -node.state.depth):
            with suppress(Undecided):
                if solution := node.state.solution():
                    return self._giving_up(solution)
        return self._giving_up(observation.solution)

    @cached_property
    def mismatch(self) -> MissingEvidence | None:
        """Why this trace cannot be the search that gave the answer."""
        if self.gave_up or self.mistake is Mistake.CONFLICT:
            return None
        try:
            message = self._answer_not_reached() or self._solution_left() or self._stops_early()
        except Undecided:
            return MissingEvidence(Message("audit.undecided"), Message("audit.undecided_hint"))
        hint = self.instance.words.say("audit.place_the_line")
        return MissingEvidence(message, hint) if message else None

    def _answer_not_reached(self) -> Message:
        answer, words = self.observation.answer, self.instance.words
        if not answer or not self.observation.complete:
            return NO_MESSAGE
        if not all(map(self._reaches, answer.solutions)):
            return words.say("audit.answer_not_reached")
        if self.observation.solution and not self.tree.reached:
            return words.say("audit.no_solution_reached")
        return NO_MESSAGE

    def _solution_left(self) -> Message:
        node = self.tree.resumed
        if self.goal is Goal.ONE:
            node = next((each for each in self.tree.abandoned() if each.state.solution()), None)
        if node is None:
            return NO_MESSAGE
        step = self.instance.try_name(node.state.variable, node.state.value)
        line = self.observation.events[node.number].line
        return self.instance.words.say("audit.solution_left", step=step, line=line)

    def _stops_early(self) -> Message:
        """Time could be saved by learning elsewhere that a timed instance has no solution."""
        if not self.observation.timed or not self.observation.complete or self.tree.reached:
            return NO_MESSAGE
        leaves = [node for node in self.tree.choices if not node.tried]
        if leaves and all(node.is_dead_end(self.model.strongest_pruning) for node in leaves):
            return NO_MESSAGE
        return self.instance.words.say("audit.stops_early")

    def _reaches(self, solution: Solution) -> bool:
        return self._class_of(solution) in self._classes_reached

    @cached_property
    def _classes_reached(self) -> set[Solution]:
        return set(map(self._class_of, self.tree.reached))

    def _class_of(self, solution: Solution) -> Solution:
        """A solver may search one of several symmetric branches and return them all."""
        symmetry = self.model.symmetry
        if self.goal is Goal.ONE:
            return min(symmetry.images(solution))
        return symmetry.representative(solution)

    def _giving_up(self, solution: Solution) -> GaveUp:
        if not self.tree.nodes:
            return GaveUp(solution, None)
        bits = sum(self.model.bit(*step) for step in enumerate(solution))
        holding = [node for node in self.tree.choices if node.state.legal & bits == bits]
        return GaveUp(solution, max([self.tree.root, *holding], key=lambda node: node.state.depth))
