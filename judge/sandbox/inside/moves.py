"""Works out the moves of a search from how its assignment changes from visit to visit."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from .scopes import Address, Token
from .tables import Table

PATIENCE = 32
"""Visits after which a reading that has shown no move is dropped, and one more for each given."""

Assignment = dict[int, int]


class Visit(NamedTuple):
    """What could be seen at a checkpoint, once."""

    line: int
    depth: int
    """Of the recursion; 0 in a loop."""
    starts: bool
    """The function is called from outside, or the loop begins."""
    leaves: bool
    """The loop has ended, and may have put its containers to other use, which is no fault."""
    tables: Mapping[str, Table]
    locals: Mapping[Address, Token]
    """Of the loop's function, or of the callers up to the recursive call before this one."""
    counters: Mapping[Address, int]
    """The function's own integers."""


class MoveLog:
    """One walk through a search tree."""

    def __init__(self, *, choices_only: bool = False) -> None:
        self.moves: list[tuple[int, int, int, int]] = []
        """Depth, variable, value and line."""
        self.steps = 0
        """The visits that showed a move."""
        self.choices_only = choices_only
        """The values that propagation sets are left out."""
        self.guessed = False
        """Some visit did not show exactly one move, so the moves are partly a guess."""
        self.path: Assignment = {}
        self._tried: list[dict[tuple[int, int], int]] = [{}]

    def go_back(self, depth: int) -> None:
        while len(self.path) > depth:
            self.path.popitem()
            self._tried.pop()

    def go_back_to(self, assignment: Assignment) -> None:
        """Keeps the start of the path, as far as the assignment agrees with it."""
        if not self.path.items() <= assignment.items():
            agrees = [assignment.get(variable) == value for variable, value in self.path.items()]
            self.go_back(agrees.index(False))

    def line_of(self, variable: int, value: int) -> int | None:
        """Where this move was made from this path before, if it was."""
        return self._tried[-1].get((variable, value))

    def move(self, variable: int, value: int, line: int) -> bool:
        """False if the variable has a value, or the move was made before: no search does that."""
        if variable in self.path or (variable, value) in self._tried[-1]:
            return False
        self.moves.append((len(self.path), variable, value, line))
        self.path[variable] = value
        self._tried[-1][variable, value] = line
        self._tried.append({})
        return True


def follow_assignment(
    visits: Sequence[Visit], assignments: Iterable[Assignment | None], givens: Mapping[int, int]
) -> MoveLog | None:
    """The moves that turn each assignment into the next, or None if no search would."""
    log, depth, has_givens = MoveLog(), 0, None
    for number, (visit, assignment) in enumerate(zip(visits, assignments)):  # noqa: B905
        if assignment is None:
            if visit.leaves:
                continue
            return None
        if givens and assignment:
            if has_givens is None:  # Otherwise the solver assigns them as it comes to them.
                has_givens = givens.keys() <= assignment.keys()
            if has_givens:
                assignment = {v: x for v, x in assignment.items() if v not in givens}
        if visit.starts and len(assignment) > 1:
            return None  # What starts in the middle of the search is only one of its helpers.
        if visit.leaves and len(assignment.items() - log.path.items()) != 1:
            continue
        log.go_back_to(assignment)
        new = [variable for variable in assignment if variable not in log.path]
        if visit.leaves and len(new) > 1:
            break
        # A walk over every cell passes a given with one call that assigns nothing. That is the
        # first call that its caller makes: a later one would be a try that is not seen.
        passes_given = bool(givens) and visit.depth == depth + 1
        depth = visit.depth
        # Before the first move, a function may call itself only to set its search up.
        is_unseen = not new and depth > 0 and not passes_given and bool(log.moves)
        log.guessed |= len(new) > 1 or is_unseen
        log.steps += bool(new)
        if not all(log.move(variable, assignment[variable], visit.line) for variable in new):
            return log if visit.leaves else None
        if number >= PATIENCE + len(givens) - 1 and not log.moves:
            return None
    return log
