"""Follows a search by how its assignment changes between two visits to one place in the code.

Each container gets a log of moves for each layout that it might have. Most are nonsense, and end
at the first content that they cannot read; the judge keeps the one that leads to the answers.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from types import FrameType
from typing import Any

from .layouts import Assignment, Layout, Reader
from .scopes import Address, Scopes, recursion_depth

_DISCOVERIES = 3
"""A container must be there by the third visit: a search starts with its assignment."""
PATIENCE = 24
"""Visits after which a layout that has shown no move is dropped."""


class MoveLog:
    """One walk through a search tree."""

    def __init__(self) -> None:
        self.moves: list[tuple[int, int, int, int]] = []
        """Depth, variable, value and line."""
        self.steps = 0
        """The visits that showed a move."""
        self.guessed = False
        """Some visit did not show exactly one move, so the moves are partly a guess."""
        self.path: list[tuple[int, int]] = []
        self._tried: list[set[tuple[int, int]]] = [set()]

    def go_back(self, depth: int) -> None:
        del self.path[depth:], self._tried[depth + 1 :]

    def move(self, variable: int, value: int, line: int) -> bool:
        """False if the move was made before from this path, which no search does."""
        if (variable, value) in self._tried[-1]:
            return False
        self.moves.append((len(self.path), variable, value, line))
        self.path.append((variable, value))
        self._tried[-1].add((variable, value))
        self._tried.append(set())
        return True


class _AssignmentLog(MoveLog):
    """The moves that turn each content of one container into the next."""

    _givens_held: int | None = None

    def without_givens(self, assignment: Assignment, givens: Mapping[int, int]) -> Assignment:
        rest = {variable: value for variable, value in assignment.items() if variable not in givens}
        held = len(assignment) - len(rest)
        # A solver that assigns the givens one by one knows less, meanwhile, than the audit assumes.
        self.guessed |= self._givens_held not in (None, held)
        self._givens_held = held
        return rest

    def advance(self, assignment: Assignment, line: int, must_move: bool, may_jump: bool) -> bool:
        """False if no search could have come to this assignment now."""
        kept = 0
        for variable, value in self.path:
            if assignment.get(variable) != value:
                break
            kept += 1
        new = len(assignment) - kept
        if new > 1 and not may_jump:
            return True
        self.guessed |= new > 1 or (must_move and not new)
        self.steps += new > 0
        self.go_back(kept)
        on_path = dict(self.path)
        for variable, value in assignment.items():
            if variable not in on_path and not self.move(variable, value, line):
                return False
        return True


class AssignmentFollower:
    """The logs of the containers that can be seen from one place in the code."""

    def __init__(self, reader: Reader, scopes: Scopes, is_loop: bool) -> None:
        self._reader, self._scopes, self._is_loop = reader, scopes, is_loop
        self.visits = 0
        self._depth = 0
        self._logs: dict[Address, dict[Layout, _AssignmentLog]] = {}
        self._met: set[Address] = set()

    @property
    def active(self) -> bool:
        return self.visits < _DISCOVERIES or bool(self._logs)

    @property
    def saw_search(self) -> bool:
        return self.visits > 0

    def logs(self) -> Iterator[tuple[object, MoveLog]]:
        for address, logs in self._logs.items():
            for layout, log in logs.items():
                yield (address, *layout), log

    def visit(self, frame: FrameType, line: int, starts: bool, leaves: bool) -> int:
        """Returns the most steps that a log has.

        `starts`: the function is called from outside, or the loop begins. `leaves`: the function
        of the loop returns, and may have put the container to other use, which is no fault.
        """
        self.visits += 1
        reader, names, steps = self._reader, self._scopes.names(frame), 0
        if self.visits <= _DISCOVERIES:
            self._discover(frame, names)
        must_move = not self._is_loop and not self._may_skip_given(frame) and not starts
        patient = self.visits < PATIENCE + len(reader.givens)
        for address, logs in list(self._logs.items()):
            container = self._scopes.at(names, address)
            shapes = {layout.shape for layout in logs}
            contents = {shape: reader.items(container, shape) for shape in shapes}
            for layout, log in list(logs.items()):
                items = [] if container is None else contents[layout.shape]
                used = names.get(layout.counter) if layout.counter else reader.size
                assignment = None
                if items is not None and type(used) is int:
                    assignment = reader.assignment(items, layout, used + layout.shift)
                if assignment is not None and reader.givens and container is not None:
                    assignment = log.without_givens(assignment, reader.givens)
                # A function that starts in the middle of the search is only one of its helpers.
                if (
                    assignment is not None
                    and not (starts and len(assignment) > 1)
                    and log.advance(assignment, line, must_move, may_jump=not leaves)
                    and (log.moves or patient)
                ):
                    steps = max(steps, log.steps)
                elif not leaves:
                    del logs[layout]
            if not logs:
                del self._logs[address]
        return steps

    def _may_skip_given(self, frame: FrameType) -> bool:
        """A search that walks over every cell passes a given with one call that assigns nothing.

        That is the first call that its caller makes: a later one would be a try that is not seen.
        """
        if not self._reader.givens:
            return False
        before, self._depth = self._depth, recursion_depth(frame)
        return self._depth == before + 1

    def _discover(self, frame: FrameType, names: Mapping[str, Any]) -> None:
        integers = {name: value for name, value in frame.f_locals.items() if type(value) is int}
        for address, container in self._scopes.containers(names):
            if address not in self._met:
                self._met.add(address)
                layouts = self._reader.layouts(container, integers)
                self._logs[address] = {layout: _AssignmentLog() for layout in layouts}
