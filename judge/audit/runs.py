"""One attempt, replayed: whether it is a coherent search, and whether it gave up a solution."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from judge.audit.evidence import Attempt
from judge.audit.findings import Try
from judge.audit.search import Search, Visit
from judge.audit.space import State, View, space_of
from judge.audit.tries import Gap
from judge.audit.words import Words, try_name
from judge.core.terms import Goal
from judge.problems.answers import Mistake
from judge.problems.expected import solve
from judge.problems.instances import BoardInstance, Solution
from reference import canonical

_PLACE_THE_LINE = (
    "Call `{trace_line}` once for each value that the search itself tries, the first {variable}'s "
    "too, at the moment when it tries it: not when a state is pushed on a stack, not while "
    "values are scored, and not inside propagation. Do not restart. If a loop tries another "
    "{variable} at the same level, pass `depth=len(assignment)`."
)


@dataclass(frozen=True)
class Surrender:
    """The solver gave up although a solution exists."""

    solution: Solution
    branch: Visit | None
    """The deepest try that leads to the solution; None without a trace."""


class Run:
    def __init__(self, attempt: Attempt, goal: Goal, steps: Iterable[tuple[int, Try]]) -> None:
        self.attempt = attempt
        self.goal = goal
        self.instance = attempt.instance
        root = State(space_of(attempt.instance))
        self.search = Search(root, steps, first_only=goal is Goal.ONE)
        self.mistake = attempt.marking and attempt.marking.mistake
        if attempt.complete:
            self.search.conclude()

    @cached_property
    def surrender(self) -> Surrender | None:
        marking = self.attempt.marking
        if marking and self.mistake is Mistake.MISSING:
            missed = tuple(value or 0 for value in marking.shown or ())
            # If the search found it, the fault lies in what was done with it afterwards.
            found = self._reaches(missed) and missed not in self.search.unfinished
            lost_by_search = self.attempt.complete and self.search.visits and not found
            return self._surrender(missed) if lost_by_search else None
        if self.goal is Goal.ONE and self.mistake in (Mistake.GAVE_UP, Mistake.PARTIAL):
            witness = solve(self.instance)
            if witness:
                deepest = sorted(self.search.choices, key=lambda visit: -visit.state.depth)
                held = (visit.state.solution() for visit in deepest)
                return self._surrender(next(filter(None, held), witness))
        return None

    @cached_property
    def incoherence(self) -> Gap | None:
        """Why this trace cannot be the search that gave the answer."""
        if self.surrender or self.mistake is Mistake.CONFLICT:
            return None
        words = Words.of(self.instance)
        message = self._unreached() or self._left_solution() or self._unfounded()
        return Gap(words.fill(message), words.fill(_PLACE_THE_LINE)) if message else None

    def _unreached(self) -> str:
        marking = self.attempt.marking
        if not marking or not self.attempt.complete:
            return ""
        if all(map(self._reaches, marking.solutions)):
            unread = self.mistake and not self.search.reached and solve(self.instance)
            return "Your trace never comes to a {solution}, though one exists." if unread else ""
        return "Your trace never comes to the {solution} that you returned."

    def _left_solution(self) -> str:
        visit = self.search.resumed
        if self.goal is Goal.ONE:
            visit = next((each for each in self.search.abandoned() if each.state.solution()), None)
        if visit is None:
            return ""
        step = try_name(self.instance, visit.state.variable, visit.state.value)
        line = self.attempt.events[visit.number].line
        return (
            f"Your trace leaves the branch {step} (line {line}), which holds a "
            "{solution}, so it does not show one backtracking search."
        )

    def _unfounded(self) -> str:
        """Time could be saved by learning elsewhere that a timed instance has no solution."""
        if not self.attempt.timed or not self.attempt.complete or self.search.reached:
            return ""
        leaves = [visit for visit in self.search.choices if not visit.tried]
        if leaves and all(visit.is_dead_end(View.ARCS) for visit in leaves):
            return ""
        return "Your trace stops before it has shown that there is no {solution}."

    def _reaches(self, solution: Solution) -> bool:
        return self._class_of(solution) in self._classes_reached

    @cached_property
    def _classes_reached(self) -> set[Solution]:
        return set(map(self._class_of, self.search.reached))

    def _class_of(self, solution: Solution) -> Solution:
        """A solver may search one of several symmetric branches and return them all."""
        if isinstance(self.instance, BoardInstance):
            return canonical(solution)
        return solution if self.goal is Goal.ONE else tuple(map(solution.index, solution))

    def _surrender(self, solution: Solution) -> Surrender:
        if not self.search.visits:
            return Surrender(solution, None)
        space = self.search.root.state.space
        bits = sum(space.bit(*step) for step in enumerate(solution))
        holding = [visit for visit in self.search.choices if visit.state.legal & bits == bits]
        return Surrender(solution, max([self.search.root, *holding], key=lambda v: v.state.depth))
